package nn

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// A Filter is the geometry of a convolution: a square of Size, moved by Stride
// over an image with Pad zeros on each side.
type Filter struct{ Size, Stride, Pad int }

// Conv is a convolution, or a transposed one, over [batch, height, width, channels].
type Conv struct {
	Path       string
	Weight     *Param // [size, size, in, out], or [size, size, out, in] if transposed
	Bias       *Param // [out], or nil
	Window     tensor.Window
	Transposed bool
	Activation tensor.Unary
}

// NewConv returns a convolution with a bias and no activation.
func NewConv(s Scope, in, out int, f Filter) *Conv {
	c := NewConvProjection(s, in, out, f)
	c.Bias = s.Param("bias", Constant(0), out)
	return c
}

// NewConvProjection returns a convolution with no bias, as suits one before a [BatchNorm].
func NewConvProjection(s Scope, in, out int, f Filter) *Conv {
	weight := s.Param("weight", FanIn(f.Size*f.Size*in), f.Size, f.Size, in, out)
	return &Conv{Path: s.path, Weight: weight, Window: tensor.Window{Stride: f.Stride, Pad: f.Pad}}
}

// NewDeconv returns a transposed convolution, which enlarges an image by the stride.
func NewDeconv(s Scope, in, out int, f Filter) *Conv {
	overlap := max(1, f.Size/f.Stride)
	return &Conv{
		Path:   s.path,
		Weight: s.Param("weight", FanIn(overlap*overlap*in), f.Size, f.Size, out, in),
		Bias:   s.Param("bias", Constant(0), out),
		Window: tensor.Window{Stride: f.Stride, Pad: f.Pad}, Transposed: true,
	}
}

// Then sets the activation, and returns c.
func (c *Conv) Then(activation tensor.Unary) *Conv {
	c.Activation = activation
	return c
}

// Forward implements [Module].
func (c *Conv) Forward(x *autograd.Var) *autograd.Var { return c.AddTo(nil, x) }

// AddTo is Forward with a residual, which may be nil, added before the activation.
func (c *Conv) AddTo(residual, x *autograd.Var) *autograd.Var {
	t := x.Tape()
	return t.Layer(c.Path, func() *autograd.Var {
		e := autograd.Epilogue{Bias: c.Bias.On(t), Residual: residual, Activation: c.Activation}
		if c.Transposed {
			return x.ConvTransposed(c.Weight.On(t), c.Window, e)
		}
		return x.Conv(c.Weight.On(t), c.Window, e)
	})
}
