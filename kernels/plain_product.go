package kernels

import "math"

const plainPanel = 64

// plainPacker converts rows and deals them out into panels, of which dst is the first.
func plainPacker(convert func(even, odd float32) float32) packer {
	return func(even, odd, dst Matrix, panelStride int) {
		for i := range even.Rows {
			for j, v := range even.Row(i) {
				dst.Data[j/plainPanel*panelStride+i*dst.Stride+j%plainPanel] = convert(v, odd.Row(i)[j])
			}
		}
	}
}

// installPlainTiles fills the tile tables with one function, told each shape.
func installPlainTiles(path *path) {
	for rows := range path.tiles {
		for vectors := range path.tiles[rows] {
			shaped := func(accumulate func(sums []float32, a float32, b []float32)) tileKernel {
				return func(p *product, row, strips, col, panels, b int) {
					width := vectors * path.lanes
					if vectors == 0 {
						width = p.cols % path.lanes
					}
					plainTiles(p, row, row+strips*rows, col, width, panels, b, accumulate)
				}
			}
			path.tiles[rows][vectors], path.pairTiles[rows][vectors] = shaped(addMultiple), shaped(addPairMultiples)
		}
	}
}

// plainTiles computes rows [first, last) of a product, in panels of the given
// width that start at column col of C and at element b of B.
func plainTiles(p *product, first, last, col, width, panels, b int, accumulate func([]float32, float32, []float32)) {
	sums := make([]float32, width)
	for item := range p.batch {
		for i := first; i < last; i++ {
			a := p.a[item*p.aStep+int(p.aRows[i]):]
			for panel := range panels {
				clear(sums)
				rowsOfB := p.b[item*p.bStep+b+panel*max(1, width/plainPanel)*p.panelStride:]
				for k, offset := range p.aCols {
					accumulate(sums, a[offset], rowsOfB[k*p.bStride:])
				}
				for j, total := range sums {
					column := col + panel*width + j
					at := item*p.cStep + int(p.cRows[i]) + column
					if p.bias != nil {
						total += p.bias[column]
					}
					if p.addend != nil {
						total += p.addend[at]
					}
					p.c[at] = max(total, p.floor)
				}
			}
		}
	}
}

func addMultiple(sums []float32, a float32, b []float32) {
	for j, v := range b[:len(sums)] {
		sums[j] += a * v
	}
}

func addPairMultiples(sums []float32, a float32, b []float32) {
	aEven, aOdd := unpair(a)
	for j, v := range b[:len(sums)] {
		even, odd := unpair(v)
		sums[j] += aOdd*odd + aEven*even
	}
}

// toBF16 keeps the upper half of a float32, rounding to nearest, ties to even.
func toBF16(x float32) uint16 {
	if x != x {
		return 0x7fc0
	}
	bits := math.Float32bits(x)
	return uint16((bits + 0x7fff + bits>>16&1) >> 16)
}

func fromBF16(x uint16) float32 { return math.Float32frombits(uint32(x) << 16) }

// pair stores two bfloat16s in the space of one float32.
func pair(even, odd float32) float32 {
	return math.Float32frombits(uint32(toBF16(even)) | uint32(toBF16(odd))<<16)
}

func unpair(x float32) (even, odd float32) {
	bits := math.Float32bits(x)
	return fromBF16(uint16(bits)), fromBF16(uint16(bits >> 16))
}

// plainPairColumns needs an even number of columns.
func plainPairColumns(x, dst Matrix) {
	for i := range x.Rows {
		for j := range x.Cols / 2 {
			dst.Row(i)[j] = pair(x.Row(i)[2*j], x.Row(i)[2*j+1])
		}
	}
}
