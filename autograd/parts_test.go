package autograd_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

// partsModel is a small network with dropout, and a weight that only the last example uses.
type partsModel struct {
	x, w, bias, rare *tensor.Tensor
	dropout          float64
}

func newPartsModel(batch int, dropout float64) partsModel {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(shape ...int) *tensor.Tensor { return reference.Random(rng, shape...) }
	return partsModel{random(batch, 40, 6), random(6, 5), random(5), random(), dropout}
}

func (m partsModel) loss(t *autograd.Tape, first, count int) *autograd.Var {
	x := t.Const(m.x.Narrow(0, first, count))
	loss := x.Linear(t.Param(m.w), autograd.Epilogue{Bias: t.Param(m.bias), Activation: tensor.GELU}).Dropout(m.dropout).Mean()
	if rare := t.Param(m.rare); first+count == m.x.Dim(0) {
		loss = loss.Add(rare.Scale(1 / float32(count)))
	}
	return loss
}

func (m partsModel) results(t *autograd.Tape, loss float32) []float32 {
	defer t.Reset()
	return slices.Concat([]float32{loss}, t.Grad(m.w).Floats(), t.Grad(m.bias).Floats(), t.Grad(m.rare).Floats())
}

func TestPartsMatchTheWholeBatch(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
	for _, c := range []struct{ threads, batch, size int }{{1, 5, 2}, {2, 1, 4}, {2, 3, 1}, {2, 8, 8}, {2, 17, 3}, {3, 25, 4}, {4, 4, 9}} {
		runtime.GOMAXPROCS(c.threads)
		m := newPartsModel(c.batch, 0)

		// Twice, because the gradients of a second loss add to the first's.
		tape.Backward(m.loss(tape, 0, c.batch))
		whole := m.loss(tape, 0, c.batch)
		tape.Backward(whole)
		want := m.results(tape, whole.Item())

		tape.BackwardInParts(c.batch, c.size, m.loss)
		got := m.results(tape, tape.BackwardInParts(c.batch, c.size, m.loss))
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 1e-6)); diff != "" {
			t.Errorf("%+v (-whole +parts):\n%s", c, diff)
		}
	}
}

func TestPartsRepeatAndReuseTheirMemory(t *testing.T) {
	m, tape := newPartsModel(16, 0.5), autograd.NewTape(tensor.CPU{}, autograd.Train)
	run := func(seed uint64) []float32 {
		tape.Rand = rand.New(rand.NewPCG(seed, 0))
		return m.results(tape, tape.BackwardInParts(16, 2, m.loss))
	}
	first, held := run(1), tape.Bytes()
	if slices.Equal(first, run(2)) || !slices.Equal(first, run(1)) {
		t.Error("the result is not a function of the seed")
	}
	if tape.Bytes() != held {
		t.Errorf("the tape grew from %d to %d bytes", held, tape.Bytes())
	}
}

// Training looks for a NaN by taking the step again with a hook, so that must be the same step.
func TestAHookChangesNoPart(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	m := newPartsModel(6, 0.5)
	run := func(hook autograd.Hook) []float32 {
		tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
		tape.Rand, tape.Hook = rand.New(rand.NewPCG(1, 2)), hook
		return m.results(tape, tape.BackwardInParts(6, 2, m.loss))
	}
	seen := 0 // with no lock: a hook is never called from two cores at once
	watched := run(func(e autograd.Event) {
		if e.Op == "Linear" && !e.Backward {
			seen += e.Output.Dim(0)
		}
	})
	if diff := cmp.Diff(run(nil), watched); diff != "" || seen != 6 {
		t.Errorf("the hook saw %d examples (-without +with):\n%s", seen, diff)
	}
}
