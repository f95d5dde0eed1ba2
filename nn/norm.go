package nn

import "github.com/gestalt/gestalt/autograd"

// LayerNorm normalises each vector of the last axis.
type LayerNorm struct {
	Path       string
	Gain, Bias *Param
	Epsilon    float32
}

// NewLayerNorm returns one that starts with unit gain and no shift.
func NewLayerNorm(s Scope, width int) *LayerNorm {
	return &LayerNorm{s.path, s.Param("weight", Constant(1), width), s.Param("bias", Constant(0), width), 1e-5}
}

// Forward implements [Module].
func (n *LayerNorm) Forward(x *autograd.Var) *autograd.Var {
	t := x.Tape()
	return t.Layer(n.Path, func() *autograd.Var { return x.LayerNorm(n.Gain.On(t), n.Bias.On(t), n.Epsilon) })
}

// BatchNorm normalises each channel (the last axis): by the batch's statistics
// while training, and otherwise by their running averages. Training writes those
// averages, so only one goroutine may train it at a time.
type BatchNorm struct {
	Path              string
	Gain, Bias        *Param
	Mean, Variance    *Param
	Epsilon, Momentum float32
}

// NewBatchNorm returns one that starts with unit gain and no shift.
func NewBatchNorm(s Scope, channels int) *BatchNorm {
	return &BatchNorm{
		s.path, s.Param("weight", Constant(1), channels), s.Param("bias", Constant(0), channels),
		s.State("running_mean", Constant(0), channels), s.State("running_var", Constant(1), channels), 1e-5, 0.1,
	}
}

// Forward implements [Module].
func (n *BatchNorm) Forward(x *autograd.Var) *autograd.Var {
	t := x.Tape()
	return t.Layer(n.Path, func() *autograd.Var {
		if t.Mode() != autograd.Train {
			scale := n.Gain.On(t).Div(n.Variance.On(t).Affine(1, n.Epsilon).Sqrt())
			return x.MulAdd(scale, n.Bias.On(t).Sub(n.Mean.On(t).Mul(scale)))
		}
		y, mean, variance := x.BatchNorm(n.Gain.On(t), n.Bias.On(t), n.Epsilon)
		count := float32(t.Share().Whole(x.Value().Size() / x.Dim(-1)))
		n.Mean.approach(t.Const(mean), n.Momentum)
		n.Variance.approach(t.Const(variance).Scale(count/max(1, count-1)), n.Momentum) // unbiased
		return y
	})
}

// approach moves a running average toward x by a fraction of the gap.
func (p *Param) approach(x *autograd.Var, fraction float32) {
	t := x.Tape()
	if !t.SeesWholeBatch() {
		panic("nn: " + p.Name + " is a statistic of the whole batch, which cannot be trained in parts")
	}
	t.Backend().Copy(p.Value, p.On(t).Scale(1-fraction).Add(x.Scale(fraction)).Value())
}

// Unit scales each vector of the last axis to length 1.
func Unit(x *autograd.Var) *autograd.Var {
	return x.Div(x.Square().Sum(-1).Affine(1, 1e-12).Sqrt().Unsqueeze(-1))
}
