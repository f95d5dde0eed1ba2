package train_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

func TestAdamReplaysPyTorch(t *testing.T) {
	reference.OnEveryPath(t, func(t *testing.T) {
		for _, name := range []string{"adamw", "adamw_clipped"} {
			file := reference.Open(t, name)
			var model nn.Sequence
			params := file.Restore(func(s nn.Scope) {
				model = nn.Sequence{nn.NewLinear(s.In("hidden"), 5, 7).Then(tensor.Tanh), nn.NewLinear(s.In("head"), 7, 3)}
			})
			file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
				return nn.CrossEntropy(model.Forward(file.Input(tape, "x")), file.Ints("labels"))
			})
		}
	})
}

func TestAdamChangesOnlyWeightsWithFiniteGradients(t *testing.T) {
	s := train.Options{}.NewScope()
	used, idle := s.Param("used", nn.Constant(1), 1, 1), s.Param("idle", nn.Constant(1), 1, 1)
	optimizer := train.NewAdam(s.Params(), train.AdamConfig{WeightDecay: 1})
	update := func(slope float64, wantErr error, want ...float32) {
		t.Helper()
		tape := autograd.NewTape(s.Backend(), autograd.Train)
		tape.Backward(used.On(tape).Scale(float32(slope)))
		err := optimizer.Update(tape, 0.25)
		got := []float32{used.Value.Item(), idle.Value.Item()}
		if !errors.Is(err, wantErr) || !slices.EqualFunc(got, want, func(a, b float32) bool { return max(a-b, b-a) < 1e-5 }) {
			t.Errorf("slope %v gave %v and error %v, want %v and %v", slope, got, err, want, wantErr)
		}
	}
	update(math.NaN(), train.ErrNotFinite, 1, 1)
	update(math.Inf(1), train.ErrNotFinite, 1, 1)
	update(3, nil, 0.5, 1) // a quarter decays, and a first step is as long as the rate
}

func TestScheduleRisesHoldsAndFalls(t *testing.T) {
	ramped, flat := train.AdamConfig{Rate: 2, Warmup: 0.25, Cooldown: 0.5}, train.AdamConfig{Rate: 2}
	for progress, want := range map[float64]float64{0.125: 1, 0.25: 2, 0.375: 2, 0.5: 2, 0.875: 0.5} {
		if ramped.RateAt(progress) != want || flat.RateAt(progress) != 2 {
			t.Errorf("at %v the rates are %v and %v, want %v and 2", progress, ramped.RateAt(progress), flat.RateAt(progress), want)
		}
	}
}
