package kernels

// panels is the right operand of a product, depth × cols, as the tiles read it.
// Once packed, each panel is contiguous, so the inner loop streams through memory.
type panels struct {
	data                []float32
	depth, cols         int
	stride, panelStride int
	format              format
}

// unpacked reads a row-major matrix where it lies.
func unpacked(m Matrix) panels {
	return panels{m.Data, m.Rows, m.Cols, m.Stride, active.panel, unchanged}
}

// newPanels takes room from alloc for a sum of the given number of terms.
func newPanels(alloc func(int) []float32, terms, cols int, f format) panels {
	depth, stride := terms/f.terms(), min(active.panel, roundUp(cols, active.lanes))
	panelStride := depth*stride + cacheLine // or all panels might compete for one cache set
	return panels{alloc(ceilDiv(cols, stride) * panelStride), depth, cols, stride, panelStride, f}
}

// colRange needs lo to start a panel.
func (b panels) colRange(lo, hi int) panels {
	b.data, b.cols = b.data[lo/active.panel*b.panelStride:], hi-lo
	return b
}

// startingAt returns the panel whose first column is col.
func (b panels) startingAt(col int) Matrix {
	return Matrix{b.data[col/b.stride*b.panelStride:], b.depth, min(b.stride, b.cols-col), b.stride}
}

// pack fills b from a matrix, or from its transpose.
func (b panels) pack(m Matrix, transposed bool) {
	if !transposed {
		b.packRows(b.format.pairsOf(m))
		return
	}
	inRanges(b.cols, b.stride*ceilDiv(grain, b.panelStride), func(lo, hi int) {
		s := borrow()
		defer s.giveBack()
		for col := lo; col < hi; col += b.stride {
			panel := b.startingAt(col)
			transpose(panel, b.format.alongRows(s, m.rowRange(col, col+panel.Cols)))
		}
	})
}

func (b panels) packRows(r rowPairs) {
	inRowBlocks(r.even, func(rows block) {
		b.format.packer()(rows.of(r.even), rows.of(r.odd), rows.of(b.startingAt(0)), b.panelStride)
	})
}
