package kernels

import "fmt"

// Conv describes a convolution with a square filter. Channels come last:
//
//	x       [Batch, Height, Width, In]
//	weights [Size, Size, In, Out]
//	y       [Batch, OutHeight, OutWidth, Out]
//
// A convolution is a matrix product whose rows are patches of x. The patches
// are never copied out: the tiles read them in place through tables of offsets.
type Conv struct {
	Batch, Height, Width int
	In, Out              int
	Size, Stride, Pad    int
	Precision            Precision
	OneCore              bool // as in [GEMM]

	gap int // unused floats after each pixel of a band
}

// OutHeight is the height of y.
func (c Conv) OutHeight() int { return (c.Height+2*c.Pad-c.Size)/c.Stride + 1 }

// OutWidth is the width of y.
func (c Conv) OutWidth() int { return (c.Width+2*c.Pad-c.Size)/c.Stride + 1 }

// matrices checks the operands, and views x and y with a row for each pixel and
// weights with a row for each tap.
func (c Conv) matrices(x, weights, y []float32) (mx, mw, my Matrix) {
	if min(c.Batch, c.Height, c.Width, c.In, c.Out, c.Size, c.Stride) < 1 || c.Pad < 0 || min(c.Height, c.Width)+2*c.Pad < c.Size {
		panic(fmt.Sprintf("kernels.Conv: impossible geometry %+v", c))
	}
	mx = Dense(x, c.Batch*c.Height*c.Width, c.In)
	mw = Dense(weights, c.Size*c.Size*c.In, c.Out)
	my = Dense(y, c.Batch*c.OutHeight()*c.OutWidth(), c.Out)
	for _, m := range [...]Matrix{mx, mw, my} {
		require("Conv", m.Rows, m.Cols, m)
	}
	return mx, mw, my
}

// pointwise convolutions are plain matrix products.
func (c Conv) pointwise() bool { return c.Size == 1 && c.Stride == 1 && c.Pad == 0 }

// Forward sets y. The cache, which may be nil, keeps the weights packed.
func (c Conv) Forward(y, x, weights []float32, e Epilogue, cache *Cache) {
	mx, mw, my := c.matrices(x, weights, y)
	if c.pointwise() {
		GEMM{C: my, A: mx, B: mw, Epilogue: e, Precision: c.Precision, OneCore: c.OneCore, Cache: cache}.Run()
		return
	}
	e.check("Conv", my)
	shared := borrow()
	defer shared.giveBack()
	f := c.Precision.format(c.In%2 == 0 || c.Size%2 == 0 && c.Stride%2 == 0)
	b, taps, width := cache.packed(shared, mw, false, f), c.taps(shared, f.terms()), c.OutWidth()

	lines := c.Batch * c.OutHeight()
	inRanges(lines, min(c.linesPerBand(), ceilDiv(lines, cores(c.OneCore))), func(lo, hi int) {
		s := borrow()
		defer s.giveBack()
		patches := gather{f.alongRows(s, c.padded(s, x, lo, hi)).Data, c.corners(s, lo, hi, f.terms()), taps}
		s.finishedProduct(my.rowRange(lo*width, hi*width), patches, b, e.at(lo*width*c.Out, 0))
	})
}

// WeightGrad sets dw to the gradient of the weights, plus addend if that is not nil.
// It multiplies dy by the transpose of Forward's patches.
func (c Conv) WeightGrad(dw, x, dy, addend []float32) {
	mx, mw, my := c.matrices(x, dw, dy)
	e := Epilogue{Addend: addend}
	if c.pointwise() {
		GEMM{C: mw, A: mx, B: my, TransA: true, Epilogue: e, Precision: c.Precision, OneCore: c.OneCore}.Run()
		return
	}
	e.check("Conv", mw)
	// The sum runs over pixels, which must not all compete for a few cache sets.
	if c.In*c.Stride%(4*cacheLine) == 0 {
		c.gap = cacheLine
	}
	// Pairs of terms are made from the two halves of the batch, or of a lone image.
	f := c.Precision.format(c.Batch > 1 || c.OutHeight()%2 == 0)
	if f == paired && c.Batch > 1 && c.Batch%2 == 1 {
		first, rest := c, c
		first.Batch, rest.Batch = 1, c.Batch-1
		first.WeightGrad(dw, x, dy, addend)
		rest.WeightGrad(dw, x[c.Height*c.Width*c.In:], dy[c.OutHeight()*c.OutWidth()*c.Out:], dw)
		return
	}
	lines, width := c.Batch*c.OutHeight()/f.terms(), c.OutWidth()
	partner, perBand := lines*(f.terms()-1), ceilDiv(deepBlock, width)

	shares := min(cores(c.OneCore), lines*width*len(dw)/taskWork)
	inShares(mw, mw.over(addend), lines, shares, func(partial Matrix, addend []float32, first, last int) {
		own := borrow()
		defer own.giveBack()
		e, taps := Epilogue{Addend: addend}, c.taps(own, 1)
		for lo := first; lo < last; lo += perBand {
			s, hi := borrow(), min(last, lo+perBand)
			band := c.padded(s, x, lo, hi)
			if f == paired {
				f.downColumns(band, rowPairs{band, c.padded(s, x, lo+partner, hi+partner)})
			} else {
				band = f.alongRows(s, band)
			}
			b := newPanels(s.floats, (hi-lo)*width*f.terms(), c.Out, f)
			b.packRows(rowPairs{my.rowRange(lo*width, hi*width), my.rowRange((lo+partner)*width, (hi+partner)*width)})
			s.finishedProduct(partial, gather{band.Data, taps, c.corners(s, lo, hi, 1)}, b, e)
			e.Addend = partial.Data
			s.giveBack()
		}
	})
}

// Transposed sets x from y, the other way round from Forward: each pixel of y
// adds its share to every pixel of its patch. This is both the gradient of
// Forward's input and the transposed convolution that enlarges images.
func (c Conv) Transposed(x, y, weights []float32, e Epilogue, cache *Cache) {
	mx, mw, my := c.matrices(x, weights, y)
	if c.pointwise() {
		GEMM{C: mx, A: my, B: mw, TransB: true, Epilogue: e, Precision: c.Precision, OneCore: c.OneCore, Cache: cache}.Run()
		return
	}
	e.check("Conv", mx)
	shared := borrow()
	defer shared.giveBack()
	f := c.Precision.format(c.Out%2 == 0)
	filterRows, background := c.filterRows(shared, mw, f, cache), c.background(shared, e.Bias)
	width, tall := c.OutWidth(), c.Batch*c.paddedHeight()

	// Patches overlap, so a task owns rows of x, and adds in only what lands on them.
	inRanges(tall, min(2*c.linesPerBand()*c.Stride, ceilDiv(tall, cores(c.OneCore))), func(top, bottom int) {
		s := borrow()
		defer s.giveBack()
		band := Dense(s.floats((bottom-top)*c.pitch()+active.lanes), bottom-top, c.pitch())
		active.copy(band, Repeat(background, band.Rows))
		if first, last := c.lineFrom(top-c.Size+1), c.lineFrom(bottom); first < last {
			sources := f.alongRows(s, my.rowRange(first*width, last*width))
			for i, filterRow := range filterRows {
				if lo, hi := c.lineFrom(top-i), c.lineFrom(bottom-i); lo < hi {
					target, pixels := band.Data[(c.top(lo)+i-top)*c.pitch():], sources.rowRange((lo-first)*width, (hi-first)*width)
					s.multiply(target, c.corners(s, lo, hi, 1), s.gather(pixels), filterRow, Epilogue{Addend: target})
				}
			}
		}
		c.unpad(x, band, top, e)
	})
}

// filterRows packs the transpose of each row of the filter, whose taps are
// neighbours in x.
func (c Conv) filterRows(s *scratch, weights Matrix, f format, cache *Cache) []panels {
	rows, taps := make([]panels, c.Size), c.Size*c.In
	if taps%active.panel == 0 {
		all := cache.packed(s, weights, true, f)
		for i := range rows {
			rows[i] = all.colRange(i*taps, (i+1)*taps)
		}
		return rows
	}
	for i := range rows {
		rows[i] = newPanels(s.zeros, c.Out, taps, f)
		rows[i].pack(weights.rowRange(i*taps, (i+1)*taps), true)
		rows[i].cols = roundUp(taps, active.lanes) // adding zeros costs less than masking
	}
	return rows
}

// background is a padded row of x with the bias at every pixel.
func (c Conv) background(s *scratch, bias []float32) []float32 {
	row := s.zeros(c.pitch())
	for pixel := range c.Width + 2*c.Pad {
		copy(row[pixel*c.In:], bias)
	}
	return row
}
