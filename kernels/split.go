package kernels

// grain is the number of elements worth handing to another core. It is also
// small enough that several passes over a block find it in the nearest cache.
const grain = 8192

// inRanges covers [0, n) with ranges of at most size, in parallel.
func inRanges(n, size int, body func(lo, hi int)) {
	if n > 0 && n <= size {
		body(0, n)
		return
	}
	Parallel(ceilDiv(n, size), func(i int) { body(i*size, min(n, (i+1)*size)) })
}

// A block is the part of an operation's matrices that one task handles.
type block struct {
	lo, hi int
	flat   bool // lo and hi count the elements of dense matrices, not their rows
}

func (b block) of(m Matrix) Matrix {
	if b.flat {
		return vector(m.Data[b.lo:b.hi])
	}
	return m.rowRange(b.lo, b.hi)
}

func rowsPerGrain(m Matrix) int { return ceilDiv(grain, m.Cols) }

// inRowBlocks covers the rows of m, in parallel.
func inRowBlocks(m Matrix, body func(block)) { inRowBlocksOf(grain, m, body) }

// inRowBlocksOf makes blocks of about the given number of elements.
func inRowBlocksOf(elements int, m Matrix, body func(block)) {
	if !m.empty() {
		inRanges(m.Rows, ceilDiv(elements, m.Cols), func(lo, hi int) { body(block{lo: lo, hi: hi}) })
	}
}

// inBlocks covers matrices of one shape, in parallel, without regard to rows.
func inBlocks(op string, body func(block), matrices ...Matrix) {
	first := matrices[0]
	require(op, first.Rows, first.Cols, matrices...)
	for _, m := range matrices {
		if !m.dense() {
			inRowBlocks(first, body)
			return
		}
	}
	inRanges(first.Rows*first.Cols, grain, func(lo, hi int) { body(block{lo, hi, true}) })
}

// cores is how many an operation should plan for.
func cores(oneCore bool) int {
	if oneCore {
		return 1
	}
	return Threads()
}

// inShares sets dst to addend (which may be empty) plus a sum over [0, n). Each
// of at most the given number of shares sets a partial sum to its own addend,
// laid out alike and perhaps nil, plus its range. The shares are fixed, so the
// order of the additions is too.
func inShares(dst, addend Matrix, n, shares int, body func(partial Matrix, addend []float32, lo, hi int)) {
	if shares = min(shares, n); shares < 2 {
		body(dst, addend.Data, 0, n)
		return
	}
	s := borrow()
	defer s.giveBack()
	partials := make([]Matrix, shares)
	for i := range partials {
		partials[i] = s.matrix(dst.Rows, dst.Cols)
	}
	Parallel(shares, func(i int) { body(partials[i], nil, i*n/shares, (i+1)*n/shares) })

	terms := partials
	if addend.Data != nil {
		terms = append(terms, addend)
	}
	inRowBlocks(dst, func(b block) {
		total, last := b.of(terms[0]), len(terms)-1
		for _, term := range terms[1:last] {
			active.add(total, total, b.of(term))
		}
		active.add(b.of(dst), total, b.of(terms[last]))
	})
}
