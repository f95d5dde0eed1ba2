package autograd_test

import (
	"fmt"
	"slices"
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

func TestAHookMayGoBeforeBackward(t *testing.T) {
	tape, w := NewTape(cpu, Train), wave(0, 3)
	tape.Hook = func(Event) {}
	loss := tape.Layer("layer", func() *Var { return tape.Param(w).Dot(tape.Const(w)) })
	tape.Hook = nil
	tape.Backward(loss)
	reference.Close(t, "gradient", tape.Grad(w), w, 0)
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
