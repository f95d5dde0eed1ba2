package kernels

import (
	"math"
	"slices"
	"testing"
)

var unaries = []Unary{Identity, ReLU, GELU, Sigmoid, Tanh, Exp, Log, Sqrt}

// Each case runs a kernel on rows × cols operands and returns what it wrote.
var twinCases = map[string]func(r *trial, rows, cols int) []Matrix{
	"Map": func(r *trial, rows, cols int) (results []Matrix) {
		for _, f := range unaries {
			x, y, dx := r.matrix(rows, cols), r.matrix(rows, cols), r.matrix(rows, cols)
			Affine(x, x, 5, 0)
			if f == Log || f == Sqrt {
				Affine(x, x, 1, 11)
			}
			Map(f, y, x)
			saved := y
			if f.NeedsInput() {
				saved = x
			}
			MapGrad(f, dx, dx, saved)
			results = append(results, y, dx)
		}
		return results
	},
	"Zip": func(r *trial, rows, cols int) (results []Matrix) {
		for _, f := range []Binary{Add, Sub, Mul, Div} {
			dst, b := r.matrix(rows, cols), r.matrix(rows, cols)
			if r.coin() {
				b = Repeat(r.vector(cols), rows)
			}
			Zip(f, dst, r.matrix(rows, cols), b)
			results = append(results, dst)
		}
		return results
	},
	"MulAdd": func(r *trial, rows, cols int) []Matrix {
		dst := r.matrix(rows, cols)
		MulAdd(dst, r.matrix(rows, cols), Repeat(r.vector(cols), rows), r.matrix(rows, cols))
		return []Matrix{dst}
	},
	"Softmax": func(r *trial, rows, cols int) []Matrix {
		dst, x, logSums := r.matrix(rows, cols), r.matrix(rows, cols), r.vector(rows)
		Affine(x, x, 3, -200)
		Softmax(dst, x, logSums)
		return []Matrix{dst, vector(logSums)}
	},
	"LayerNorm": func(r *trial, rows, cols int) []Matrix {
		n := LayerNorm{X: r.matrix(rows, cols), Gain: r.vector(cols), Epsilon: 0.1, Stats: r.vector(2 * rows)}
		y, dx, dParams, addend := r.matrix(rows, cols), r.matrix(rows, cols), r.vector(2*cols), Matrix{}
		if r.coin() {
			addend = dx
		}
		n.Forward(y, r.vector(cols))
		n.Backward(dx, r.matrix(rows, cols), addend, dParams)
		return []Matrix{y, dx, vector(dParams)}
	},
	"Adam": func(r *trial, rows, cols int) []Matrix {
		w, mean, square := r.vector(rows*cols), r.vector(rows*cols), r.vector(rows*cols)
		Affine(vector(square), vector(square), 1, 2.5)
		Adam{Step: 3, Rate: 0.5, Beta1: 0.8, Beta2: 0.9, Epsilon: 0.1, WeightDecay: 0.2, GradScale: 0.7}.Update(w, r.vector(rows*cols), mean, square)
		return []Matrix{vector(w), vector(mean), vector(square)}
	},
}

func TestAssemblyMatchesPlainGo(t *testing.T) {
	for name, run := range twinCases {
		t.Run(name, func(t *testing.T) {
			onEveryPath(t, 40, func(r *trial) {
				rows, cols, tested := r.size(90), r.size(200), active
				var want []Matrix
				runTrial(r.t, r.seed, func(r *trial) {
					active = paths[len(paths)-1]
					for _, m := range run(r, rows, cols) {
						want = append(want, m.clone())
					}
				})
				runTrial(r.t, r.seed, func(r *trial) {
					active = tested
					for i, got := range run(r, rows, cols) {
						r.expect(name, got, 2e-5, want[i].at)
					}
				})
			})
		})
	}
}

func TestSums(t *testing.T) {
	onEveryPath(t, 60, func(r *trial) {
		rows, cols := r.size(3000), r.size(40)
		if r.seed%10 == 0 {
			rows, cols = 2, 5*grain+r.size(100)
		}
		x, weights, term := r.matrix(rows, cols), Matrix{}, Matrix.at
		if r.coin() {
			weights = r.matrix(rows, cols)
			term = func(m Matrix, i, j int) float64 { return m.at(i, j) * weights.at(i, j) }
		}
		byRow, byColumn, wantRow, wantColumn := r.vector(rows), r.vector(cols), make([]float64, rows), make([]float64, cols)
		for i := range rows {
			for j := range cols {
				wantRow[i] += term(x, i, j)
				wantColumn[j] += term(x, i, j)
			}
		}
		SumRows(byRow, x, weights)
		SumColumns(byColumn, x, weights)
		r.expect("SumRows", vector(byRow), 1e-4, func(_, i int) float64 { return wantRow[i] })
		r.expect("SumColumns", vector(byColumn), 1e-4, func(_, j int) float64 { return wantColumn[j] })
	})
}

func TestTransposeFillAndArgMax(t *testing.T) {
	onEveryPath(t, 50, func(r *trial) {
		x := r.matrix(r.size(200), r.size(200))
		dst, best := r.matrix(x.Cols, x.Rows), make([]int32, x.Rows)
		Transpose(dst, x)
		r.expect("Transpose", dst, 0, func(i, j int) float64 { return x.at(j, i) })
		Fill(dst, float32(r.seed%3))
		r.expect("Fill", dst, 0, func(int, int) float64 { return float64(r.seed % 3) })
		Spread(dst, Dense(x.Row(0), dst.Rows, 1))
		r.expect("Spread", dst, 0, func(i, _ int) float64 { return x.at(0, i) })
		ArgMaxRows(best, x)
		for i, j := range best {
			if want := slices.Index(x.Row(i), slices.Max(x.Row(i))); int(j) != want {
				r.t.Fatalf("ArgMaxRows: row %d gives %d, want %d", i, j, want)
			}
		}
	})
}

func TestExtremeValues(t *testing.T) {
	inf, nan := float32(math.Inf(1)), math.Float32frombits(0x7fffffff)
	cases := []struct {
		f       Unary
		x, want float32
	}{
		{Exp, -inf, 0}, {Exp, -200, 0}, {Exp, 200, inf}, {Sigmoid, -200, 0}, {Sigmoid, 200, 1},
		{Tanh, -200, -1}, {Tanh, inf, 1}, {GELU, -1e20, 0}, {GELU, 1e20, 1e20}, {ReLU, -inf, 0},
	}
	onEveryPath(t, 5, func(r *trial) {
		y := vector([]float32{0})
		for _, c := range cases {
			if Map(c.f, y, vector([]float32{c.x})); y.Data[0] != c.want {
				r.t.Errorf("%v(%g) = %g, want %g", c.f, c.x, y.Data[0], c.want)
			}
		}
		for _, f := range unaries {
			if Map(f, y, vector([]float32{nan})); !math.IsNaN(y.at(0, 0)) {
				r.t.Errorf("%v(NaN) = %g", f, y.Data[0])
			}
		}
		for _, precision := range []Precision{FP32, BF16} {
			a, b := Dense([]float32{nan, 1}, 1, 2), Dense([]float32{1, 1}, 2, 1)
			for _, g := range []GEMM{{A: a, B: b}, {A: b, B: a, TransA: true, TransB: true}, {A: Dense(a.Data, 2, 1), B: b, TransA: true}} {
				g.C, g.Precision, g.Activation = y, precision, ReLU
				if g.Run(); !math.IsNaN(y.at(0, 0)) {
					r.t.Errorf("a %v product turned NaN into %g", precision, y.Data[0])
				}
			}
		}
	})
}

func TestShortSlicePanics(t *testing.T) {
	defer func() {
		if got, want := recover(), "kernels.Map: 5 elements cannot hold 2×3 with stride 3"; got != want {
			t.Errorf("panic %q, want %q", got, want)
		}
	}()
	Map(ReLU, Dense(make([]float32, 5), 2, 3), Dense(make([]float32, 6), 2, 3))
}
