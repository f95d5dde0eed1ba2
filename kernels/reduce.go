package kernels

// SumRows sets dst[i] to the sum of row i of x. If weights has data, each
// element is first multiplied by its weight.
func SumRows(dst []float32, x, weights Matrix) {
	requireWeighted("SumRows", x, weights)
	sums := Dense(dst, len(dst), 1)
	require("SumRows", x.Rows, 1, sums)
	if x.Cols > 4*grain {
		sumLongRows(dst, x, weights)
		return
	}
	if x.Cols == 0 {
		clear(dst)
	}
	inRowBlocks(x, func(b block) {
		if weights.Data == nil {
			active.sumRows(b.of(x), b.of(sums))
		} else {
			active.dotRows(b.of(x), b.of(weights), b.of(sums))
		}
	})
}

// sumLongRows adds pieces and then their sums, which shares the work and keeps
// the rounding error small.
func sumLongRows(dst []float32, x, weights Matrix) {
	s := borrow()
	defer s.giveBack()
	pieces := s.floats(ceilDiv(x.Cols, grain))
	for i := range x.Rows {
		inRanges(x.Cols, grain, func(lo, hi int) {
			var w Matrix
			if weights.Data != nil {
				w = vector(weights.Row(i)[lo:hi])
			}
			SumRows(pieces[lo/grain:][:1], vector(x.Row(i)[lo:hi]), w)
		})
		SumRows(dst[i:][:1], vector(pieces), Matrix{})
	}
}

// SumColumns sets dst[j] to the sum of column j of x. If weights has data, each
// element is first multiplied by its weight.
func SumColumns(dst []float32, x, weights Matrix) {
	requireWeighted("SumColumns", x, weights)
	require("SumColumns", 1, x.Cols, vector(dst))
	if x.empty() {
		clear(dst)
		return
	}
	inShares(vector(dst), Matrix{}, x.Rows, min(Threads(), x.Rows*x.Cols/(2*grain)), func(partial Matrix, _ []float32, lo, hi int) {
		s := borrow()
		defer s.giveBack()
		// Narrow rows go into several running sums, so that no addition waits for the last.
		fold := 1
		if x.dense() && (weights.Data == nil || weights.dense()) {
			fold = ceilDiv(128, x.Cols)
		}
		running := s.zeros(fold * x.Cols)
		addRows := func(lo, rows, fold int) {
			if rows == 0 {
				return
			}
			folded := func(m Matrix) Matrix { return Matrix{m.Data[lo*m.Stride:], rows, fold * m.Cols, fold * m.Stride} }
			total := Repeat(running[:fold*x.Cols], rows)
			if weights.Data == nil {
				active.add(total, total, folded(x))
			} else {
				active.mulAdd(total, folded(x), folded(weights), total)
			}
		}
		left := (hi - lo) % fold
		addRows(lo, (hi-lo)/fold, fold)
		addRows(hi-left, left, 1)
		clear(partial.Data)
		total := Repeat(partial.Data, fold)
		active.add(total, total, Dense(running, fold, x.Cols))
	})
}

func requireWeighted(op string, x, weights Matrix) {
	require(op, x.Rows, x.Cols, x)
	if weights.Data != nil {
		require(op, x.Rows, x.Cols, weights)
	}
}

// ArgMaxRows sets dst[i] to the column of the first largest element of row i.
// It passes over NaNs, and gives 0 if there is nothing else.
func ArgMaxRows(dst []int32, x Matrix) {
	require("ArgMaxRows", len(dst), x.Cols, x)
	inRowBlocks(x, func(b block) {
		for i := b.lo; i < b.hi; i++ {
			best, peak := 0, negativeInfinity
			for j, v := range x.Row(i) {
				if v > peak {
					best, peak = j, v
				}
			}
			dst[i] = int32(best)
		}
	})
}
