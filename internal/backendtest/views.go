package backendtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

// A view has its base beside it, so that its elements can be found without the backend's help.
type view struct {
	*tensor.Tensor
	base *tensor.Tensor
}

func noise(b tensor.Backend, rng *rand.Rand, shape tensor.Shape) *tensor.Tensor {
	return tensor.FromFloats(b, reference.Random(rng, shape...).Floats(), shape...)
}

// randomView has the given shape; its axes may be out of order, with gaps.
func randomView(b tensor.Backend, rng *rand.Rand, shape tensor.Shape) view {
	order, margin := rng.Perm(len(shape)), rng.IntN(2)
	if rng.IntN(2) == 0 {
		slices.Sort(order)
	}
	stored := make(tensor.Shape, len(shape))
	for axis, n := range shape {
		stored[order[axis]] = n + margin*rng.IntN(3)
	}
	base := noise(b, rng, stored)
	x := base.Permute(order...)
	for axis, n := range shape {
		x = x.Narrow(axis, rng.IntN(x.Dim(axis)-n+1), n)
	}
	return view{x, base}
}

// places lists the position in the base of each element of v, broadcast to a shape.
func (v view) places(shape tensor.Shape) []int {
	_, offset, strides := v.Layout()
	places := make([]int, shape.Size())
	for i := range places {
		places[i] = offset
		for back, rest := 1, i; back <= v.Rank(); back++ {
			n := shape[len(shape)-back]
			places[i] += rest % n % v.Dim(-back) * strides[v.Rank()-back]
			rest /= n
		}
	}
	return places
}

func (v view) elements(shape tensor.Shape) (values []float32) {
	base := v.base.Floats()
	for _, place := range v.places(shape) {
		values = append(values, base[place])
	}
	return values
}

// shrunk returns a shape that broadcasts to the given one.
func shrunk(rng *rand.Rand, shape tensor.Shape) tensor.Shape {
	small := slices.Clone(shape)
	for axis := range small {
		if rng.IntN(3) == 0 {
			small[axis] = 1
		}
	}
	for len(small) > 0 && small[0] == 1 && rng.IntN(2) == 0 {
		small = small[1:]
	}
	return small
}

// onRandomShapes includes empty ones, and some that are shared among cores.
func onRandomShapes(t *testing.T, test func(*testing.T, *rand.Rand, tensor.Shape)) {
	rng, lengths := rand.New(rand.NewPCG(3, 4)), []int{0, 1, 1, 2, 2, 3, 3, 5, 8, 17, 70}
	for range 400 {
		var shape tensor.Shape
		for rank := rng.IntN(6); len(shape) < rank && shape.Size() < 600; {
			shape = append(shape, lengths[rng.IntN(len(lengths))])
		}
		test(t, rng, shape)
	}
}

func elementwiseMethodsTakeAnyViews(t *testing.T, backend tensor.Backend) {
	type operand = *tensor.Tensor
	methods := []struct {
		run    func(dst, a, b, c operand)
		oracle func(a, b, c float32) float32
	}{
		{func(dst, _, _, _ operand) { backend.Fill(dst, 7) }, func(_, _, _ float32) float32 { return 7 }},
		{func(dst, a, _, _ operand) { backend.Copy(dst, a) }, func(a, _, _ float32) float32 { return a }},
		{func(dst, a, _, _ operand) { backend.Map(tensor.ReLU, dst, a) }, func(a, _, _ float32) float32 { return max(a, 0) }},
		{func(dst, a, b, _ operand) { backend.MapGrad(tensor.Tanh, dst, a, b) }, func(a, b, _ float32) float32 { return a * (1 - b*b) }},
		{func(dst, a, b, _ operand) { backend.Zip(tensor.Sub, dst, a, b) }, func(a, b, _ float32) float32 { return a - b }},
		{backend.MulAdd, func(a, b, c float32) float32 { return a*b + c }},
		{func(dst, a, _, _ operand) { backend.Affine(dst, a, 2, 3) }, func(a, _, _ float32) float32 { return 2*a + 3 }},
	}
	onRandomShapes(t, func(t *testing.T, rng *rand.Rand, shape tensor.Shape) {
		dst := randomView(backend, rng, shape)
		input := func() view {
			if rng.IntN(5) == 0 {
				return dst
			}
			return randomView(backend, rng, shrunk(rng, shape))
		}
		a, b, c, method := input(), input(), input(), rng.IntN(len(methods))
		want, as, bs, cs := dst.base.Floats(), a.elements(shape), b.elements(shape), c.elements(shape)
		for i, place := range dst.places(shape) {
			want[place] = methods[method].oracle(as[i], bs[i], cs[i])
		}
		methods[method].run(dst.Tensor, a.Tensor, b.Tensor, c.Tensor)
		reference.Close(t, fmt.Sprint("method ", method, " into ", dst), dst.base, tensor.FromFloats(tensor.CPU{}, want, dst.base.Shape()...), 1e-6)
	})
}

func sumTakesAnyViews(t *testing.T, backend tensor.Backend) {
	onRandomShapes(t, func(t *testing.T, rng *rand.Rand, shape tensor.Shape) {
		x, weights, dst := randomView(backend, rng, shape), randomView(backend, rng, shrunk(rng, shape)), noise(backend, rng, shrunk(rng, shape))
		factors := weights.elements(shape)
		if rng.IntN(2) == 0 {
			weights.Tensor, factors = nil, slices.Repeat([]float32{1}, shape.Size())
		}
		want, values := make([]float32, dst.Size()), x.elements(shape)
		for i, place := range (view{dst, dst}).places(shape) {
			want[place] += values[i] * factors[i]
		}
		backend.Sum(dst, x.Tensor, weights.Tensor)
		reference.Close(t, fmt.Sprint("sum of ", x), dst, tensor.FromFloats(tensor.CPU{}, want, dst.Shape()...), 1e-3)
	})
}
