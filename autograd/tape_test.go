package autograd_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

func TestNoGradHidesOpsAndRestoresTheMode(t *testing.T) {
	tape, w, unused := NewTape(cpu, Probe), wave(0, 3), wave(1, 3)
	x := tape.Param(w)
	var constant *Var
	tape.NoGrad(func() { constant = x.Scale(1) })
	tape.Param(unused).Exp()
	tape.Backward(x.Dot(constant))
	reference.Close(t, "gradient", tape.Grad(w), w, 0)
	if constant.NeedsGrad() || tape.Mode() != Probe || tape.Grad(unused) != nil {
		t.Errorf("tracked %v, mode %v, unused gradient %v", constant.NeedsGrad(), tape.Mode(), tape.Grad(unused))
	}
	if tape.Reset(); tape.Grad(w) != nil {
		t.Error("a gradient outlived Reset")
	}
}

func TestHooksSeeEachLayerBothWays(t *testing.T) {
	tape := NewTape(cpu, Train)
	var events []string
	tape.Hook = func(e Event) {
		if e.Op != "" {
			return
		}
		text := fmt.Sprint(e.Path, e.Output.Floats())
		if e.Grad != nil {
			text += fmt.Sprint(" gets ", e.Grad.Floats())
		}
		events = append(events, text)
	}
	w := tensor.FromFloats(cpu, []float32{1}, 1)
	y := tape.Layer("outer", func() *Var {
		first := tape.Layer("first", func() *Var { return tape.Param(w).Scale(2) })
		tape.Layer("idle", first.Neg)
		return tape.Layer("second", func() *Var { return first.Scale(3) }).Add(first)
	})
	tape.Backward(y.Scale(5))
	want := []string{"first[2]", "idle[-2]", "second[6]", "outer[8]", "second[6] gets [5]", "first[2] gets [20]", "outer[8] gets [5]"}
	if !slices.Equal(events, want) || tape.Grad(w).Item() != 40 {
		t.Errorf("events %q and gradient %v, want %q and 40", events, tape.Grad(w).Item(), want)
	}
}

func TestHooksSeeEachOpInItsLayer(t *testing.T) {
	tape := NewTape(cpu, Train)
	var events []string
	tape.Hook = func(e Event) {
		if e.Op != "" && e.Backward {
			events = append(events, fmt.Sprint(e.Path, " ", e.Op, " passes ", e.Inputs[0].Grad().Floats()))
		} else if e.Op != "" {
			events = append(events, fmt.Sprint(e.Path, " ", e.Op, e.Inputs[0].Floats(), e.Output.Floats()))
		}
	}
	w := tensor.FromFloats(cpu, []float32{1}, 1)
	tape.Backward(tape.Layer("outer", func() *Var {
		return tape.Layer("inner", func() *Var { return tape.Param(w).Scale(2) }).Scale(3)
	}).ReLU())
	want := []string{"inner Affine[1] [2]", "outer Affine[2] [6]", " ReLU[6] [6]", " ReLU passes [1]", "outer Affine passes [3]", "inner Affine passes [6]"}
	if !slices.Equal(events, want) {
		t.Errorf("events %q, want %q", events, want)
	}
}

func TestInferenceFreesALayersWorkings(t *testing.T) {
	tape := NewTape(cpu, Infer)
	x := tape.Const(wave(0, 1024))
	var working *Var
	y := tape.Layer("layer", func() *Var {
		working = x.Scale(2)
		return working.Scale(0.5).Reshape(32, 32)
	})
	x.Exp() // takes the memory that was freed
	reference.Close(t, "result", y.Value(), wave(0, 32, 32), 0)
	reference.Panic(t, "arena took it back", func() { working.Floats() })
	if tape.Bytes() != 2*4*1024 {
		t.Errorf("the tape holds %d bytes, want two tensors' worth", tape.Bytes())
	}
}

func TestRepeatedStepsNeedNoMoreMemory(t *testing.T) {
	for _, r := range table {
		tape, inputs := NewTape(cpu, Train), waves(r.shapes)
		var held []int
		for range 3 {
			tape.Backward(r.op.apply(tape, inputs).Sum())
			held = append(held, tape.Bytes())
			tape.Reset()
		}
		if held[0] == 0 || held[2] != held[0] {
			t.Errorf("%s: the tape held %v bytes", r.name, held)
		}
	}
}

// weighted are products large enough for their weights to be packed.
var weighted = []row{
	{"Linear", shapes{{40, 64}, {64, 96}}, linear.bare},
	{"Linear/views", shapes{{40, 64}, {128, 64}}, func(x vars) *Var {
		top, bottom := x[1].Narrow(0, 0, 64), x[1].Narrow(0, 64, 64)
		return x[0].MatMul(top).Add(x[0].MatMul(bottom)).Add(x[0].MatMul(top.T()))
	}},
	{"Conv", shapes{{2, 6, 6, 8}, {3, 3, 8, 24}}, conv(1, 1).bare},
	{"Conv/tied", shapes{{2, 6, 6, 8}, {4, 4, 8, 8}}, func(x vars) *Var {
		return deconv(1, 1).bare(vars{conv(2, 1).bare(x).Scale(0.1), x[1]})
	}},
	{"ConvTransposed", shapes{{2, 6, 6, 8}, {4, 4, 24, 8}}, deconv(2, 1).bare},
}

// unpacked is the outcome with copies of the inputs, for which nothing is kept packed.
func (f op) unpacked(inputs []*tensor.Tensor) outcome {
	return op(func(x vars) *Var { return f(vars{x[0].Scale(1), x[1].Scale(1)}) }).outcome(inputs, 1)
}

func TestPackedWeightsFollowEveryWrite(t *testing.T) {
	writes := []func(w, other *tensor.Tensor){
		func(w, _ *tensor.Tensor) { cpu.Fill(w.Narrow(-1, 1, 1), 2) },
		func(w, other *tensor.Tensor) { cpu.Zip(tensor.Sub, w, w, other) },
		func(w, other *tensor.Tensor) { cpu.Copy(w.T(), other.T()) },
		func(w, _ *tensor.Tensor) { cpu.Map(tensor.Tanh, w, w) },
		func(w, other *tensor.Tensor) { cpu.MapGrad(tensor.ReLU, w, w, other) },
		func(w, other *tensor.Tensor) { cpu.MulAdd(w, w, other, other) },
		func(w, _ *tensor.Tensor) { cpu.Affine(w, w, 0.5, 0.1) },
		func(w, other *tensor.Tensor) { w.SetFloats(other.Floats()) },
		func(w, _ *tensor.Tensor) { cpu.Bernoulli(w, 0.5, 0.3, 1) },
		func(w, other *tensor.Tensor) { cpu.Sum(w, other, other) },
		func(w, other *tensor.Tensor) {
			cpu.ScatterAdd(w, other.Narrow(0, 0, 1), tensor.New(cpu, tensor.Int32, 1))
		},
		func(w, other *tensor.Tensor) {
			cpu.MatMul(w.Reshape(-1, 8), other.Reshape(-1, 8), wave(0, 8, 8), tensor.Epilogue{})
		},
		func(w, other *tensor.Tensor) {
			zeros := func() *tensor.Tensor { return tensor.New(cpu, tensor.Float32, w.Shape()...) }
			cpu.Adam(w, zeros(), zeros(), other, tensor.Adam{Rate: 0.1, Epsilon: 1e-8, GradScale: 1, Step: 1})
		},
	}
	for _, r := range weighted {
		inputs := waves(r.shapes)
		r.op.outcome(inputs, 2)
		for i, write := range writes {
			write(inputs[1], wave(5, r.shapes[1]...))
			r.op.outcome(inputs, 2).expect(t, fmt.Sprint(r.name, " after write ", i), r.op.unpacked(inputs))
		}
	}
}

func TestPackedWeightsFollowThePathAndThePrecision(t *testing.T) {
	for _, r := range weighted {
		inputs := waves(r.shapes)
		reference.OnEveryPath(t, func(t *testing.T) {
			r.op.outcome(inputs, 2).expect(t, r.name, r.op.unpacked(inputs))
			rounded := NewTape(tensor.CPU{Precision: tensor.BF16}, Infer)
			reference.Close(t, r.name+" in bfloat16", r.op.apply(rounded, inputs).Value(), r.op.apply(rounded, waves(r.shapes)).Value(), reference.Tolerance)
		})
	}
}

func TestGoroutinesShareWeights(t *testing.T) {
	var group sync.WaitGroup
	for _, r := range weighted {
		want, inputs := r.op.unpacked(waves(r.shapes)), waves(r.shapes)
		for range 8 {
			group.Go(func() { r.op.outcome(inputs, 4).expect(t, r.name, want) })
		}
	}
	group.Wait()
}
