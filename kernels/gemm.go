package kernels

// GEMM is the matrix product C = A·B, finished by an [Epilogue].
// C must not overlap A or B.
type GEMM struct {
	C, A, B        Matrix
	TransA, TransB bool // whether A or B holds the transpose of its operand
	Epilogue
	Precision Precision
	Cache     *Cache // if not nil, keeps B packed
	OneCore   bool   // the caller is keeping the other cores busy, so splitting the work would only cost
}

const (
	// stripeRows is the most rows in one task. They stay in the cache from the
	// product to its epilogue.
	stripeRows = 16 * tileRows
	// taskWork is the number of multiplications worth handing to another core.
	taskWork = 1 << 17
	// deepBlock is how many terms of a long sum are packed at a time.
	deepBlock = 128
)

// depth is the number of terms in each sum.
func (g *GEMM) depth() int {
	if g.TransA {
		return g.A.Rows
	}
	return g.A.Cols
}

// Run computes C.
func (g GEMM) Run() {
	m, n, k := g.C.Rows, g.C.Cols, g.depth()
	g.check("GEMM", g.C)
	requireOperand(g.A, g.TransA, m, k)
	requireOperand(g.B, g.TransB, k, n)
	switch {
	case g.C.empty():
	case k == 0:
		bias := g.Bias
		if bias == nil {
			bias = make([]float32, n)
		}
		g.finish(g.C, Repeat(bias, m))
	case g.deep():
		g.splitDepth()
	default:
		g.splitResult()
	}
}

// RunBatch computes count products. Item i moves A, B and C on by i steps, and
// whatever is laid out like C with it.
func (g GEMM) RunBatch(count, cStep, aStep, bStep int) {
	work := max(1, g.C.Rows*g.C.Cols*g.depth())
	perTask := ceilDiv(taskWork, work)
	if count < Threads() {
		perTask = max(1, count) // each product gets all the cores
	}
	inRanges(count, perTask, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			item := g
			item.C, item.A, item.B = Stack{g.C, cStep}.At(i), Stack{g.A, aStep}.At(i), Stack{g.B, bStep}.At(i)
			item.Epilogue = g.at(i*cStep, 0)
			item.Run()
		}
	})
}

func requireOperand(m Matrix, transposed bool, rows, cols int) {
	if transposed {
		rows, cols = cols, rows
	}
	require("GEMM", rows, cols, m)
}

// splitResult packs B once, and gives each task a rectangle of C.
func (g *GEMM) splitResult() {
	shared := borrow()
	defer shared.giveBack()
	m, n, f := g.C.Rows, g.C.Cols, g.Precision.format(g.depth()%2 == 0)
	b := unpacked(g.B)
	// Packing pays only if enough rows read B, and more so if B is too large for the cache.
	if g.Cache != nil || g.TransB || f != unchanged || m > stripeRows || m > 2*tileRows && n*g.depth() > blockSize {
		b = g.Cache.packed(shared, g.B, g.TransB, f)
	}
	stripes, width := cut(m, n, g.depth(), cores(g.OneCore))
	across, unit := ceilDiv(n, width), tileRows
	if m <= stripeRows {
		unit = 2 // among few rows, equal shares matter more than full tiles
	}
	top := func(stripe int) int { return min(m, stripe*ceilDiv(m, unit)/stripes*unit) }
	Parallel(stripes*across, func(task int) {
		s := borrow()
		defer s.giveBack()
		row, col := top(task/across), task%across*width
		c := g.C.rowRange(row, top(task/across+1)).colRange(col, min(n, col+width))
		s.finishedProduct(c, g.stripe(s, row, c.Rows, f), b.colRange(col, col+c.Cols), g.at(row*c.Stride+col, col))
	})
}

// cut divides C into stripes of rows, and those into tasks of a given width. It
// cuts rows first, which keeps each token on one core, and columns when rows are
// too few to pay for every core reading all of B.
func cut(m, n, k, cores int) (stripes, width int) {
	tasks, shortest := min(cores, ceilDiv(max(m, tileRows)*n*k, taskWork)), 4*tileRows
	if n*k > 2*blockSize { // each stripe fetches B from afar
		shortest = stripeRows
	}
	stripes = min(tasks, ceilDiv(m, shortest))
	stripes = roundUp(ceilDiv(m, stripeRows), stripes)
	return stripes, roundUp(ceilDiv(n, ceilDiv(tasks, stripes)), active.panel)
}

// stripe returns some rows of the left operand, ready for the tiles.
func (g *GEMM) stripe(s *scratch, row, rows int, f format) gather {
	if !g.TransA {
		a := f.alongRows(s, g.A.rowRange(row, row+rows))
		if a.Stride%1024 == 0 && g.C.Cols >= 512 { // rows that evict each other, and are read often
			spaced := s.spacedMatrix(rows, a.Cols)
			unchanged.downColumns(spaced, rowPairs{a, a})
			a = spaced
		}
		return s.gather(a)
	}
	// Columns far apart compete for the same few cache sets, so they are copied
	// together, and turned into rows if they are too long for the L1 cache.
	pairs := f.pairsOf(g.A.colRange(row, row+rows))
	columns, short := pairs.even, pairs.even.Rows <= deepBlock
	if short || f != unchanged {
		columns = s.matrix(columns.Rows, rows)
		f.downColumns(columns, pairs)
	}
	if short {
		return gather{columns.Data, s.multiples(rows, 1), s.multiples(columns.Rows, rows)}
	}
	a := s.spacedMatrix(rows, columns.Rows)
	transpose(a, columns)
	return s.gather(a)
}

// deep reports whether this looks like a weight gradient: a long sum into a
// result small enough for each core to keep its own copy.
func (g *GEMM) deep() bool {
	return g.TransA && !g.TransB && g.depth() > deepBlock && g.C.Rows*g.C.Cols <= 1<<17 &&
		g.Bias == nil && g.Activation == Identity
}

// splitDepth gives each core a share of the sum, which it packs a block at a time.
func (g *GEMM) splitDepth() {
	// Shares are counted in pairs of terms, to suit the paired format.
	shares := min(cores(g.OneCore), ceilDiv(g.depth(), deepBlock))
	inShares(g.C, g.C.over(g.Addend), ceilDiv(g.depth(), 2), shares, func(partial Matrix, addend []float32, lo, hi int) {
		part := GEMM{C: partial, TransA: true, Epilogue: Epilogue{Addend: addend}, Precision: g.Precision, OneCore: true}
		for k, end := 2*lo, min(2*hi, g.depth()); k < end; k += deepBlock {
			next := min(end, k+deepBlock)
			part.A, part.B = g.A.rowRange(k, next), g.B.rowRange(k, next)
			part.splitResult()
			part.Addend = partial.Data
		}
	})
}
