package nn

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// Linear computes Activation(x·Weight + Bias).
type Linear struct {
	Path       string
	Weight     *Param // [in, out]
	Bias       *Param // [out], or nil
	Activation tensor.Unary
}

// NewLinear returns a layer with a bias and no activation.
func NewLinear(s Scope, in, out int) *Linear {
	l := NewProjection(s, in, out)
	l.Bias = s.Param("bias", Constant(0), out)
	return l
}

// NewProjection returns a layer with no bias.
func NewProjection(s Scope, in, out int) *Linear {
	return &Linear{Path: s.path, Weight: s.Param("weight", FanIn(in), in, out)}
}

// Then sets the activation, and returns l.
func (l *Linear) Then(activation tensor.Unary) *Linear {
	l.Activation = activation
	return l
}

// Forward maps […, in] to […, out].
func (l *Linear) Forward(x *autograd.Var) *autograd.Var { return l.AddTo(nil, x) }

// AddTo is Forward with a residual, which may be nil, added before the activation.
func (l *Linear) AddTo(residual, x *autograd.Var) *autograd.Var {
	t := x.Tape()
	return t.Layer(l.Path, func() *autograd.Var {
		return x.Linear(l.Weight.On(t), autograd.Epilogue{Bias: l.Bias.On(t), Residual: residual, Activation: l.Activation})
	})
}

// Embedding is a table of learned vectors.
type Embedding struct {
	Path   string
	Weight *Param // [count, width]
}

// NewEmbedding returns a table drawn with the given standard deviation.
func NewEmbedding(s Scope, count, width int, deviation float64) *Embedding {
	return &Embedding{s.path, s.Param("weight", Normal(deviation), count, width)}
}

// Forward maps int32 indices […] to […, width].
func (e *Embedding) Forward(t *autograd.Tape, indices *tensor.Tensor) *autograd.Var {
	return t.Layer(e.Path, func() *autograd.Var { return e.Weight.On(t).Gather(indices) })
}

// A Module maps one value to another.
type Module interface {
	Forward(*autograd.Var) *autograd.Var
}

// Sequence applies its modules in turn.
type Sequence []Module

// Forward implements [Module].
func (s Sequence) Forward(x *autograd.Var) *autograd.Var {
	for _, m := range s {
		x = m.Forward(x)
	}
	return x
}

// Activation is a module that applies a function to each element.
type Activation tensor.Unary

// Forward implements [Module].
func (a Activation) Forward(x *autograd.Var) *autograd.Var { return x.Map(tensor.Unary(a)) }

// Dropout is a module that zeroes elements with this chance while training.
type Dropout float64

// Forward implements [Module].
func (d Dropout) Forward(x *autograd.Var) *autograd.Var { return x.Dropout(float64(d)) }
