package kernels

// Convolutions work on bands. Picture the padded images of the batch stacked
// into one tall image, and the rows of y, here called lines, numbered through
// the whole batch. A band is the part of the tall image that some lines see.

func (c Conv) paddedHeight() int { return c.Height + 2*c.Pad }

// pixel is the distance between pixels.
func (c Conv) pixel() int { return c.In + c.gap }

// pitch is the distance between padded rows. It is even, for the paired format.
func (c Conv) pitch() int { return roundUp((c.Width+2*c.Pad)*c.pixel(), 2) }

func (c Conv) linesPerBand() int { return ceilDiv(2*stripeRows, c.OutWidth()) }

// top is the first row of the tall image that a line sees.
func (c Conv) top(line int) int {
	return line/c.OutHeight()*c.paddedHeight() + line%c.OutHeight()*c.Stride
}

// lineFrom is the first line whose top is at or below a row of the tall image.
func (c Conv) lineFrom(row int) int {
	row = max(row, 0)
	return row/c.paddedHeight()*c.OutHeight() + min(c.OutHeight(), ceilDiv(row%c.paddedHeight(), c.Stride))
}

// padded copies out the band of lines [lo, hi).
func (c Conv) padded(s *scratch, x []float32, lo, hi int) Matrix {
	first, margin, rowSize := c.top(lo), c.Pad*c.pixel(), c.Width*c.In
	band := s.matrix(c.top(hi-1)+c.Size-first, c.pitch())
	for i := range band.Rows {
		row, image, y := band.Row(i), (first+i)/c.paddedHeight(), (first+i)%c.paddedHeight()-c.Pad
		if y < 0 || y >= c.Height {
			clear(row)
			continue
		}
		clear(row[:margin])
		if source := x[(image*c.Height+y)*rowSize:][:rowSize]; c.gap == 0 {
			copy(row[margin:], source)
		} else {
			active.copy(Matrix{row[margin:], c.Width, c.In, c.pixel()}, Dense(source, c.Width, c.In))
		}
		clear(row[margin+c.Width*c.pixel():])
	}
	return band
}

// unpad finishes the pixels of x that lie in a band, which starts at row top.
func (c Conv) unpad(x []float32, band Matrix, top int, e Epilogue) {
	margin, rowSize := c.Pad*c.In, c.Width*c.In
	for image := top / c.paddedHeight(); image*c.paddedHeight() < top+band.Rows; image++ {
		origin := image*c.paddedHeight() + c.Pad
		if lo, hi := max(origin, top), min(origin+c.Height, top+band.Rows); lo < hi {
			start := (image*c.Height + lo - origin) * rowSize
			e.at(start, 0).finish(Dense(x[start:], hi-lo, rowSize), band.rowRange(lo-top, hi-top).colRange(margin, margin+rowSize))
		}
	}
}

// corners returns where each patch of lines [lo, hi) starts in their band, when
// a float32 holds the given number of terms.
func (c Conv) corners(s *scratch, lo, hi, terms int) []int32 {
	width, step, first := c.OutWidth(), int32(c.Stride*c.pixel()/terms), c.top(lo)
	table := s.offsets((hi - lo) * width)
	for line := lo; line < hi; line++ {
		corner := offset((c.top(line) - first) * c.pitch() / terms)
		for i := range width {
			table[(line-lo)*width+i] = corner + int32(i)*step
		}
	}
	return table
}

// taps returns where each element of a patch lies, from the patch's corner.
func (c Conv) taps(s *scratch, terms int) []int32 {
	table := s.offsets(c.Size * c.Size * c.In / terms)[:0]
	for row := range c.Size {
		for col := range c.Size {
			start := offset(row*c.pitch() + col*c.pixel())
			for at := start; at < start+int32(c.In); at++ {
				if shift := terms - 1; at&int32(shift) == 0 { // a pair is found by its first
					table = append(table, at>>shift)
				}
			}
		}
	}
	return table
}
