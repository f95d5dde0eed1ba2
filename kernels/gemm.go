package kernels

// GEMM is the matrix product C = A·B, finished by an [Epilogue].
// C must not overlap A or B.
type GEMM struct {
	C, A, B        Matrix
	TransA, TransB bool // whether A or B holds the transpose of its operand
	Epilogue
	Precision Precision
	Cache     *Cache // if not nil, keeps B packed
}

const (
	// stripeRows is the most rows in one task. They stay in the cache from the
	// product to its epilogue.
	stripeRows = 16 * tileRows
	// taskWork is the number of multiplications worth handing to another core.
	taskWork = 1 << 17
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
	if g.Cache != nil || g.TransB || f != unchanged || m > 2*tileRows {
		b = g.Cache.packed(shared, g.B, g.TransB, f)
	}
	height, width := rectangle(m, n, g.depth())
	across := ceilDiv(n, width)
	Parallel(ceilDiv(m, height)*across, func(task int) {
		s := borrow()
		defer s.giveBack()
		row, col := task/across*height, task%across*width
		c := g.C.rowRange(row, min(m, row+height)).colRange(col, min(n, col+width))
		s.finishedProduct(c, g.stripe(s, row, c.Rows, f), b.colRange(col, col+c.Cols), g.at(row*c.Stride+col, col))
	})
}

// rectangle chooses the part of C that one task computes. It cuts rows first,
// which keeps each token on one core, and columns when rows are too few to pay
// for every core reading all of B.
func rectangle(m, n, k int) (height, width int) {
	const fewestRows = 4 * tileRows
	tasks := min(Threads(), ceilDiv(max(m, tileRows)*n*k, taskWork))
	stripes := min(tasks, ceilDiv(m, fewestRows))
	if m > stripeRows {
		stripes = roundUp(ceilDiv(m, stripeRows), stripes)
	}
	height = roundUp(ceilDiv(m, stripes), 2)
	if stripes > 4*tasks {
		height = stripeRows
	}
	return height, roundUp(ceilDiv(n, ceilDiv(tasks, stripes)), active.panel)
}

// stripe returns some rows of the left operand, ready for the tiles.
func (g *GEMM) stripe(s *scratch, row, rows int, f format) gather {
	if !g.TransA {
		return s.gather(f.alongRows(s, g.A.rowRange(row, row+rows)))
	}
	// Columns far apart compete for the same few cache sets, so they are copied.
	columns := f.pairsOf(g.A.colRange(row, row+rows))
	compact := s.matrix(columns.even.Rows, rows)
	f.downColumns(compact, columns)
	return s.gather(compact).transposed()
}

// deep reports whether this looks like a weight gradient: a long sum into a
// result small enough for each core to keep its own copy.
func (g *GEMM) deep() bool {
	return g.TransA && !g.TransB && g.depth() > blockDepth && g.C.Rows*g.C.Cols <= 1<<17 &&
		g.Bias == nil && g.Activation == Identity
}

// splitDepth gives each core a share of the sum, which it packs a block at a time.
func (g *GEMM) splitDepth() {
	// Shares are counted in pairs of terms, to suit the paired format.
	inShares(g.C, g.C.over(g.Addend), ceilDiv(g.depth(), 2), blockDepth/4, func(partial Matrix, lo, hi int) {
		part := GEMM{C: partial, TransA: true, Precision: g.Precision}
		for k, end := 2*lo, min(2*hi, g.depth()); k < end; k += blockDepth {
			next := min(end, k+blockDepth)
			part.A, part.B = g.A.rowRange(k, next), g.B.rowRange(k, next)
			part.splitResult()
			part.Addend = partial.Data
		}
	})
}
