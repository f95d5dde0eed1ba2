package kernels

import "math"

// Softmax sets each row of dst to the softmax of that row of x, and
// logSums[i] to log Σ exp of row i, from which cross-entropy follows.
func Softmax(dst, x Matrix, logSums []float32) {
	require("Softmax", len(logSums), x.Cols, x, dst)
	inRowBlocks(x, func(b block) {
		s := borrow()
		defer s.giveBack()
		stats := s.matrix(b.hi-b.lo, 2)
		active.softmaxRows(b.of(dst), b.of(x), stats)
		for i := range stats.Rows {
			peak, total := stats.Row(i)[0], stats.Row(i)[1]
			logSums[b.lo+i] = peak + float32(math.Log(float64(total)))
		}
	})
}

// LayerNorm gives each row of X zero mean and unit variance, then multiplies it
// by Gain and adds a bias.
type LayerNorm struct {
	X       Matrix
	Gain    []float32
	Epsilon float32
	Stats   []float32 // two numbers a row, which Forward saves for Backward
}

func (n LayerNorm) check(matrices ...Matrix) (gain, stats Matrix) {
	gain, stats = Repeat(n.Gain, n.X.Rows), Dense(n.Stats, n.X.Rows, 2)
	require("LayerNorm", n.X.Rows, n.X.Cols, n.X, gain)
	require("LayerNorm", n.X.Rows, n.X.Cols, matrices...)
	require("LayerNorm", n.X.Rows, 2, stats)
	return gain, stats
}

// Forward sets dst.
func (n LayerNorm) Forward(dst Matrix, bias []float32) {
	shift := Repeat(bias, n.X.Rows)
	gain, stats := n.check(dst, shift)
	// Smaller blocks than usual leave each core the rows that it has just multiplied.
	inRowBlocksOf(grain/2, n.X, func(b block) {
		active.layerNorm(b.of(dst), b.of(n.X), b.of(gain), b.of(shift), b.of(stats), 1/float32(n.X.Cols), n.Epsilon)
	})
}

// Backward sets dx to X's gradient, plus addend if that has data. It sets
// dParams to the gradient of Gain followed by that of the bias.
func (n LayerNorm) Backward(dx, dy, addend Matrix, dParams []float32) {
	rows, cols := n.X.Rows, n.X.Cols
	if addend.Data == nil {
		s := borrow()
		defer s.giveBack()
		addend = Repeat(s.zeros(cols), rows)
	}
	gain, stats := n.check(dx, dy, addend)
	require("LayerNorm", 1, 2*cols, vector(dParams))
	if n.X.empty() {
		clear(dParams)
		return
	}
	inShares(vector(dParams), Matrix{}, rows, min(Threads(), rows*cols/grain), func(partial Matrix, _ []float32, lo, hi int) {
		clear(partial.Data)
		b, dGain, dBias := block{lo: lo, hi: hi}, Repeat(partial.Data[:cols], hi-lo), Repeat(partial.Data[cols:], hi-lo)
		active.layerNormGrad(b.of(dx), b.of(dy), b.of(n.X), b.of(addend), b.of(gain), dGain, dBias, b.of(stats), 1/float32(cols))
	})
}
