package train_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
)

// A mishap spoils the third step of a network of two layers, between which it stands.
type mishap func(x *autograd.Var, params nn.Params) *autograd.Var

// fragile returns a recipe whose loss is the square of the network's output.
func fragile(o train.Options, spoil mishap, inParts bool) train.Recipe {
	s := o.NewScope()
	first, last := nn.NewLinear(s.In("first"), 1, 2), nn.NewLinear(s.In("last"), 2, 1)
	s.State("unused", nn.Constant(0), 1)
	adam := train.NewAdam(s.Params(), train.AdamConfig{Rate: 0.1})
	step := func(step *train.Step) error {
		loss := func(t *autograd.Tape, _, _ int) *autograd.Var {
			x := first.Forward(t.Input([]float32{1}, 1, 1))
			if step.Index == 2 {
				x = t.Layer("middle", func() *autograd.Var { return spoil(x, s.Params()) })
			}
			return last.Forward(x).Square().Sum()
		}
		if inParts {
			return step.MinimizeInParts("loss", 1, 1, loss, adam)
		}
		return step.Minimize("loss", loss(step.Tape, 0, 1), adam)
	}
	return train.Recipe{Name: "fragile", Config: adam.AdamConfig, Kind: "fragile", Model: adam.AdamConfig, Params: s.Params(),
		Stages: []train.Stage{{Name: "fit", Steps: 5, Optimizers: []*train.Adam{adam}, Step: step}}}
}

func spoilWeight(name string) mishap {
	return func(x *autograd.Var, params nn.Params) *autograd.Var {
		x.Tape().Backend().Fill(params.Under(name)[0].Value, float32(math.NaN()))
		return x
	}
}

func TestNaNNamesTheFirstLayerAndSparesTheCheckpoint(t *testing.T) {
	for want, spoil := range map[string]mishap{
		"step 2: NaN or infinity, first in layer middle: the output of Log,": func(x *autograd.Var, _ nn.Params) *autograd.Var { return x.Scale(0).Log() },
		"first in layer middle: the gradient of Sqrt,":                       func(x *autograd.Var, _ nn.Params) *autograd.Var { return x.Scale(0).Sqrt() },
		"outside any layer, after layer last: the output of Mul,":            func(x *autograd.Var, _ nn.Params) *autograd.Var { return x.Scale(1e30) },
		"in the norm of the gradient of first.weight":                        func(x *autograd.Var, _ nn.Params) *autograd.Var { return x.Scale(1e15) },
		"first in layer middle: the data given to Add": func(x *autograd.Var, _ nn.Params) *autograd.Var {
			return x.Add(x.Tape().Input([]float32{float32(math.Inf(1))}, 1))
		},
		"first in layer last: the weight last.bias": spoilWeight("last.bias"),
		"NaN or infinity in the weight unused":      spoilWeight("unused"),
	} {
		for _, inParts := range []bool{false, true} {
			o := train.Options{Out: t.TempDir(), CheckpointEvery: 1}
			err := train.Run(t.Context(), o, fragile(o, spoil, inParts))
			checkpoint := filepath.Join(o.Out, nn.CheckpointFile)
			expectError(t, err, want)
			expectError(t, err, "the last good checkpoint is "+checkpoint)
			if _, missing := os.Stat(filepath.Join(o.Out, nn.ModelFile)); missing == nil || !errors.Is(err, train.ErrNotFinite) {
				t.Errorf("a model was written, or %v is not ErrNotFinite", err)
			}
			o.Resume = true
			if err := train.Run(t.Context(), o, fragile(o, func(x *autograd.Var, _ nn.Params) *autograd.Var { return x }, inParts)); err != nil {
				t.Errorf("resuming after %q: %v", want, err)
			}
		}
	}
}

func TestAMetricThatIsNaNStopsTheRun(t *testing.T) {
	o := train.Options{Out: t.TempDir()}
	r := toy(o, carryOn)
	r.Stages[0].Validate = func(context.Context) (train.Metrics, error) { return train.Metrics{"score": math.NaN()}, nil }
	expectError(t, train.Run(t.Context(), o, r), "NaN or infinity in the metric score")
}
