package autograd_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

func TestExtremeInputs(t *testing.T) {
	type values = []float32
	const huge = math.MaxFloat32
	attend := func(x vars) *Var {
		tokens := x[0].Reshape(1, -1, 1)
		return Attention(tokens.Detach(), tokens.Detach(), tokens, 1, Mask{})
	}
	reference.OnEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			name           string
			op             op
			x, y, gradient values // of the sum of y
		}{
			{"Softmax", unary((*Var).Softmax), values{huge, -huge, huge, hidden}, values{0.5, 0, 0.5, 0}, values{0, 0, 0, 0}},
			{"LogSoftmax", unary((*Var).LogSoftmax), values{1e4, -1e4, hidden}, values{0, -2e4, hidden}, values{-2, 1, 1}},
			{"CrossEntropy", crossEntropy(1), values{1e4, -1e4, hidden}, values{2e4}, values{1, -1, 0}},
			{"CrossEntropy, ignored", crossEntropy(-1), values{hidden, hidden}, values{0}, values{0, 0}},
			{"Softplus", unary((*Var).Softplus), values{huge, -huge, hidden}, values{huge, 0, 0}, values{1, 0, 0}},
			{"GELU", unary((*Var).GELU), values{huge, -huge}, values{huge, 0}, values{1, 0}},
			{"Attention", attend, values{1e4, -1e4, 1e3}, values{1e4, -1e4, 1e4}, values{2, 1, 0}},
			{"Dropout of all", func(x vars) *Var { return x[0].Dropout(1) }, values{1, huge}, values{0, 0}, values{0, 0}},
		} {
			vector := func(v values) *tensor.Tensor { return tensor.FromFloats(cpu, v, len(v)) }
			tape, x := dirtyTape(Train), vector(c.x)
			y := c.op.apply(tape, []*tensor.Tensor{x}).Reshape(-1)
			tape.Backward(y.Sum())
			outcome{y.Value(), []*tensor.Tensor{tape.Grad(x)}}.expect(t, c.name, outcome{vector(c.y), []*tensor.Tensor{vector(c.gradient)}})
		}
	})
}

// shrunk turns most lengths into 0, 1 or 2, each alike wherever it occurs.
func shrunk(rng *rand.Rand, all shapes) (small shapes) {
	lengths := map[int]int{1: 1}
	for _, shape := range all {
		shape = slices.Clone(shape)
		for axis, n := range shape {
			if _, chosen := lengths[n]; !chosen {
				lengths[n] = []int{0, 1, 1, 2, n}[rng.IntN(5)]
			}
			shape[axis] = lengths[n]
		}
		small = append(small, shape)
	}
	return small
}

func TestTinyShapesWorkOrAreRefused(t *testing.T) {
	rng, worked := rand.New(rand.NewPCG(1, 2)), 0
	const tries = 12
	for _, r := range table {
		for i := 0; i < tries && r.name != "StraightThrough" && r.name != "Detach"; i++ {
			small := shrunk(rng, r.shapes)
			t.Run(fmt.Sprint(r.name, small), func(t *testing.T) {
				if !refuses(r.op, small) {
					r.op.expectSlopes(t, waves(small))
					worked++
				}
			})
		}
	}
	if worked < len(table)*tries/2 {
		t.Errorf("only %d were not refused", worked)
	}
}

// refuses reports whether f panics by naming the shapes or an index. Any other panic goes on.
func refuses(f op, s shapes) (refused bool) {
	defer func() {
		cause := recover()
		_, misfit := cause.(*tensor.ShapeError)
		if refused = misfit || strings.Contains(fmt.Sprint(cause), "is outside a table"); cause != nil && !refused {
			panic(cause)
		}
	}()
	f.apply(NewTape(cpu, Train), waves(s))
	return false
}
