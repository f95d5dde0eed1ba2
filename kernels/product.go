package kernels

import "github.com/klauspost/cpuid/v2"

// A product is the one multiplication that the assembly knows:
//
//	c[cRows[i]+j] = max(floor, Σₖ a[aRows[i]+aCols[k]]·B(k, j) + bias[j] + addend[cRows[i]+j])
//
// A is read through two tables of offsets. With multiples of a stride it is a
// matrix; with the tables swapped, its transpose; with the offsets of pixels
// and of filter taps, the patches of an image, which are never copied out.
//
// B is cut into panels, each as wide as the widest tile. Its rows are bStride
// apart and its panels panelStride, which describes a row-major matrix too.
type product struct {
	a            []float32
	aRows, aCols []int32

	b                    []float32
	bStride, panelStride int

	c     []float32
	cRows []int32
	cols  int

	bias, addend []float32 // either may be nil
	floor        float32   // 0 is a ReLU, -∞ is nothing

	// The product is repeated batch times, with a, b and c moved on by a step.
	batch, aStep, bStep, cStep int
}

// A tileKernel computes strips × panels tiles, starting at the given row and
// column of C, and at element b of B.
type tileKernel func(p *product, row, strips, col, panels, b int)

// A tileSet holds kernels by [rows][vectors]. Rows is 1, 2, 4 or 6, and zero
// vectors means a partial one.
type tileSet [tileRows + 1][longTile + 1]tileKernel

const (
	tileRows = 6 // of the widest tile, which fill the vector registers
	longTile = 8 // vectors in the tile for a single row and an unpacked B
)

// run covers C with the largest tiles that fit.
func (p *product) run(kernels *tileSet) {
	lanes, panel := active.lanes, active.panel
	for row := 0; row < len(p.aRows); {
		height, strips := tallestStrips(len(p.aRows) - row)
		col := 0
		cover := func(vectors, tiles int) {
			if tiles > 0 {
				kernels[height][vectors](p, row, strips, col, tiles, col/panel*p.panelStride+col%panel)
				col += tiles * vectors * lanes
			}
		}
		if height == 1 && p.panelStride == panel {
			cover(longTile, p.cols/(longTile*lanes))
		}
		cover(panel/lanes, (p.cols-col)/panel)
		if vectors := (p.cols - col) / lanes; vectors > 0 {
			cover(vectors, 1)
		}
		if col < p.cols {
			cover(0, 1)
		}
		row += height * strips
	}
}

func tallestStrips(rows int) (height, strips int) {
	switch {
	case rows == 8: // two rows alone have too few sums to keep the multipliers busy
		return 4, 2
	case rows > 8 && rows%tileRows == 2:
		return tileRows, rows/tileRows - 1
	case rows >= tileRows:
		return tileRows, rows / tileRows
	case rows >= 4:
		return 4, 1
	}
	return min(rows, 2), 1
}

// A gather is a matrix whose element (i, k) is data[rows[i]+cols[k]].
type gather struct {
	data       []float32
	rows, cols []int32
}

func (s *scratch) gather(m Matrix) gather {
	return gather{m.Data, s.multiples(m.Rows, m.Stride), s.multiples(m.Cols, 1)}
}

// A block of B fills half the L2 cache, and stays there while strips of A pass
// over it. Deep blocks mean few passes over C.
const blockDepth = 1024

var blockSize = min(max(cpuid.CPU.Cache.L2, 512<<10), 2<<20) / 2 / 4

// multiply sets the rows of c that start at cRows to a·b, finished by e. The
// only activation that it applies is ReLU.
func (s *scratch) multiply(c []float32, cRows []int32, a gather, b panels, e Epilogue) {
	depth := ceilDiv(b.depth, ceilDiv(b.depth, min(blockDepth, blockSize/(2*active.panel))))
	width := roundUp(ceilDiv(b.cols, ceilDiv(b.cols*depth, blockSize)), active.panel)
	p := &s.product
	*p = product{a: a.data, aRows: a.rows, bStride: b.stride, panelStride: b.panelStride, cRows: cRows, batch: 1}
	for col := 0; col < b.cols; col += width {
		columns := b.colRange(col, min(b.cols, col+width))
		p.c, p.cols, p.bias, p.addend = c[col:], columns.cols, from(e.Bias, col), from(e.Addend, col)
		for k := 0; k < b.depth; k += depth {
			p.aCols, p.b, p.floor = a.cols[k:min(b.depth, k+depth)], columns.data[k*b.stride:], negativeInfinity
			if k+depth >= b.depth && e.Activation == ReLU {
				p.floor = 0
			}
			p.run(b.format.tiles())
			p.bias, p.addend = nil, p.c
		}
	}
}

// from is data[start:], or nil if data is.
func from(data []float32, start int) []float32 {
	if data == nil {
		return nil
	}
	return data[start:]
}
