package conformance

import (
	"math"

	"github.com/gestalt/gestalt/tensor"
)

// Methods covers all of a backend but its products, at small and awkward sizes.
var Methods = []Case{
	{"elementwise", func(t *Trial) { t.Elementwise(3, 8); t.Elementwise(9, 31) }},
	{"dropout", func(t *Trial) { t.Bernoulli(t.Tensor(300), 0.3, 2, t.Rand.Uint64()) }},
	{"sums", func(t *Trial) { t.Sums(3, 5, 7); t.Sums(2, 600, 33) }},
	{"lookups", func(t *Trial) { t.Lookups(300, 37, 70); t.Lookups(3, 1, 50) }},
	{"rows", func(t *Trial) { t.Rows(9, 5); t.Rows(37, 70) }},
	{"attention", func(t *Trial) { t.Attend(2, 3, 5, 7, 6, true, false); t.Attend(2, 2, 9, 4, 20, false, true) }},
	{"Adam", func(t *Trial) { t.Updates(5, 3000, 70) }},
}

// Elementwise applies every function to a matrix.
func (t *Trial) Elementwise(rows, columns int) {
	x, dy, positive := t.Tensor(rows, columns), t.Tensor(rows, columns), t.Tensor(rows, columns)
	t.Affine(x, x, 4, 0)
	t.Affine(positive, positive, 1, 1.5)
	for f := tensor.Identity; f <= tensor.Sqrt; f++ {
		input, y := x, t.Like(x)
		if f == tensor.Log || f == tensor.Sqrt {
			input = positive
		}
		if t.Map(f, y, input); f.NeedsInput() {
			y = input
		}
		t.MapGrad(f, t.Like(x), dy, y)
	}
	for f := tensor.Add; f <= tensor.Div; f++ {
		t.Zip(f, t.Like(x), x, positive)
	}
	t.MulAdd(t.Like(x), x, t.Tensor(columns), t.Tensor(rows, 1))
	t.Copy(t.Tensor(columns, rows).T(), x)
	t.Fill(t.Tensor(rows, columns+2).Narrow(1, 1, columns), 7)
}

// Sums adds along each set of three axes.
func (t *Trial) Sums(a, b, c int) {
	x, weights := t.Tensor(a, b, c), t.Tensor(a, b, c)
	for _, shape := range [][]int{{}, {c}, {b, 1}, {a, 1, 1}, {b, c}, {a, 1, c}, {a, b, 1}} {
		t.Sum(t.Tensor(shape...), x, nil)
	}
	t.Sum(t.Tensor(c), x, weights)
}

// Lookups picks count rows of a table, and adds them back.
func (t *Trial) Lookups(rows, width, count int) {
	indices := t.Indices(count, 0, rows)
	t.Gather(t.Tensor(count, width), t.Tensor(rows, width), indices)
	t.ScatterAdd(t.Tensor(rows, width), t.Tensor(count, width), indices)
}

// Rows runs the methods that work along the last axis.
func (t *Trial) Rows(rows, width int) {
	x, p, labels := t.Tensor(rows, width), t.Tensor(rows, width), t.Indices(rows, -1, width)
	t.ArgMax(t.Indices(rows, 0, 1), x)
	t.Softmax(t.Like(x), t.Tensor(rows, 1), x)
	t.CrossEntropy(t.Tensor(rows), p, x, labels)
	t.CrossEntropyGrad(t.Like(x), t.Tensor(rows), p, labels)

	stats, gain, dy, dx := t.Tensor(rows, 2), t.Tensor(width), t.Like(x), t.Like(x)
	t.LayerNorm(t.Like(x), stats, x, gain, t.Tensor(width), 0.01)
	t.LayerNormGrad(dx, t.Tensor(2, width), dy, x, gain, stats, dx)
	t.LayerNormGrad(dy, t.Tensor(2, width), dy, x, gain, stats, nil)
}

// Attend runs attention both ways. Its keys and values are views of one tensor.
func (t *Trial) Attend(batch, heads, queries, keys, headSize int, causal, masked bool) {
	width := heads * headSize
	both := t.Tensor(batch, keys, 2*width)
	a := tensor.Attention{Q: t.Tensor(batch, queries, width), K: both.Narrow(2, 0, width), V: both.Narrow(2, width, width), Heads: heads, Causal: causal}
	t.Affine(a.Q, a.Q, 4, 0)
	if masked {
		mask := t.Tensor(batch, 1, keys)
		if keys > 1 && (!causal || keys > queries) {
			t.Fill(mask.Narrow(2, 0, 1), float32(math.Inf(-1)))
		}
		a.Mask = mask.Expand(batch, queries, keys)
	}
	t.Attention(t.Like(a.Q), a)
	t.AttentionGrad(t.Like(a.Q), t.Like(a.K), t.Like(a.V), t.Like(a.Q), a)
}

// Updates takes two steps of Adam on tensors of the given sizes.
func (t *Trial) Updates(sizes ...int) {
	var slots [][4]*tensor.Tensor
	for _, n := range sizes {
		square := t.Tensor(n)
		t.Affine(square, square, 1, 1.1)
		slots = append(slots, [4]*tensor.Tensor{t.Tensor(n), t.Tensor(n), square, t.Tensor(n)})
	}
	for step := 1; step <= 2; step++ {
		for i, s := range slots {
			t.Adam(s[0], s[1], s[2], s[3], tensor.Adam{Step: step + i, Rate: 0.5, Beta1: 0.8, Beta2: 0.9, Epsilon: 0.01, WeightDecay: 0.1, GradScale: 0.7})
		}
	}
}

// Repeats does the same work several times, with a read after each. Its inputs,
// seed, rate, addresses and even its shape differ, which a device that replays
// work must notice.
func Repeats(times int) Case {
	return Case{"repeated steps", func(t *Trial) {
		weight, mean, square := t.Tensor(40), t.Tensor(40), t.Tensor(40)
		t.Fill(square, 1)
		for step := 1; step <= times; step++ {
			x, mask, grad := t.Tensor(step%3+2, 40), t.Tensor(40), t.Tensor(40)
			t.Bernoulli(mask, 0.5, 2, t.Rand.Uint64())
			t.Sum(grad, x, mask)
			t.Adam(weight, mean, square, grad, tensor.Adam{Step: step, Rate: 0.1 * float64(step), Beta1: 0.9, Beta2: 0.9, Epsilon: 0.01, GradScale: 1})
			t.Fill(t.Tensor(1), weight.Floats()[step%40])
		}
	}}
}
