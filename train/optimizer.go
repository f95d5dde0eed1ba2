package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/finite"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// AdamConfig sets an [Adam] optimiser and its schedule.
type AdamConfig struct {
	Rate        float64 `toml:"rate"`         // at its peak
	Warmup      float64 `toml:"warmup"`       // the fraction of a stage over which the rate rises from zero
	Cooldown    float64 `toml:"cooldown"`     // the fraction over which it falls back
	WeightDecay float64 `toml:"weight_decay"` // on matrices and filters, not on gains and biases
	Clip        float64 `toml:"clip"`         // the greatest norm of the whole gradient; 0 for no limit
}

// Validate implements [nn.Config].
func (c AdamConfig) Validate() error {
	return cmp.Or(nn.Within("rate", c.Rate, 0, 10), nn.Within("warmup", c.Warmup, 0, 1), nn.Within("cooldown", c.Cooldown, 0, 1),
		nn.Within("weight_decay", c.WeightDecay, 0, 100), nn.Within("clip", c.Clip, 0, 1e9))
}

// RateAt is the learning rate when a fraction of the stage, strictly between 0 and 1, is done.
func (c AdamConfig) RateAt(progress float64) float64 {
	return c.Rate * min(1, progress/c.Warmup, (1-progress)/c.Cooldown)
}

// Adam is the AdamW optimiser, with β = (0.9, 0.999) and ε = 1e-8.
type Adam struct {
	AdamConfig
	slots   []adamSlot
	weights []*tensor.Tensor // of the slots
}

type adamSlot struct {
	*nn.Param
	mean, square *tensor.Tensor
	steps        int
}

// NewAdam returns an optimiser of the trainable tensors among params.
func NewAdam(params nn.Params, c AdamConfig) *Adam {
	a := &Adam{AdamConfig: c}
	for _, p := range params {
		if p.Trainable {
			zeros := func() *tensor.Tensor { return tensor.New(p.Value.Backend(), tensor.Float32, p.Value.Shape()...) }
			a.slots = append(a.slots, adamSlot{Param: p, mean: zeros(), square: zeros()})
			a.weights = append(a.weights, p.Value)
		}
	}
	return a
}

// ErrNotFinite reports a loss, gradient, weight or metric that is NaN or infinite.
var ErrNotFinite = errors.New("NaN or infinity")

// Update applies the gradients that are on a tape, and leaves alone the weights
// that have none. If it fails with [ErrNotFinite], it has changed nothing.
// If the tape has a team, every rank must call it.
func (a *Adam) Update(t *autograd.Tape, rate float64) error {
	t.AverageGradients(a.weights)
	step := tensor.Adam{Rate: rate, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, GradScale: 1}
	norm, err := a.gradientNorm(t)
	if err != nil {
		return err
	}
	if a.Clip > 0 {
		step.GradScale = min(1, a.Clip/(norm+1e-6))
	}
	for i := range a.slots {
		s := &a.slots[i]
		if grad := t.Grad(s.Value); grad != nil {
			s.steps++
			step.Step, step.WeightDecay = s.steps, 0
			if s.Value.Rank() > 1 {
				step.WeightDecay = a.WeightDecay
			}
			t.Backend().Adam(s.Value, s.mean, s.square, grad, step)
		}
	}
	return nil
}

func (a *Adam) gradientNorm(t *autograd.Tape) (float64, error) {
	squares := t.Zeros(len(a.slots))
	for i, s := range a.slots {
		if grad := t.Grad(s.Value); grad != nil {
			t.Backend().Sum(squares.Narrow(0, i, 1).Reshape(), grad, grad)
		}
	}
	norm := math.Sqrt(float64(t.Const(squares).Sum().Item()))
	if finite.Is(norm) {
		return norm, nil
	}
	each := squares.Floats()
	worst := slices.IndexFunc(each, func(v float32) bool { return math.IsNaN(float64(v)) || v == slices.Max(each) })
	return 0, fmt.Errorf("%w in the norm of the gradient of %s", ErrNotFinite, a.slots[worst].Name)
}
