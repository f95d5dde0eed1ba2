package autograd

import (
	"fmt"

	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/tensor"
)

// apply returns f(x) in a new tensor.
func (t *Tape) apply(f tensor.Unary, x *tensor.Tensor) *tensor.Tensor {
	y := t.New(x.Shape()...)
	t.backend.Map(f, y, x)
	return y
}

// Map applies f to each element.
func (x *Var) Map(f tensor.Unary) *Var {
	t := x.tape
	y := t.apply(f, x.value)
	saved := y
	if f.NeedsInput() {
		saved = x.value
	}
	return t.Record(f.String(), y, []*Var{x}, func(dy *tensor.Tensor) {
		t.backend.MapGrad(f, dy, dy, saved)
		x.Accumulate(dy)
	})
}

// ReLU returns max(x, 0).
func (x *Var) ReLU() *Var { return x.Map(tensor.ReLU) }

// GELU returns x·Φ(x), where Φ is the normal distribution function.
func (x *Var) GELU() *Var { return x.Map(tensor.GELU) }

// Sigmoid returns 1 / (1 + e⁻ˣ).
func (x *Var) Sigmoid() *Var { return x.Map(tensor.Sigmoid) }

// Tanh returns the hyperbolic tangent.
func (x *Var) Tanh() *Var { return x.Map(tensor.Tanh) }

// Exp returns eˣ.
func (x *Var) Exp() *Var { return x.Map(tensor.Exp) }

// Log returns the natural logarithm.
func (x *Var) Log() *Var { return x.Map(tensor.Log) }

// Sqrt returns the square root.
func (x *Var) Sqrt() *Var { return x.Map(tensor.Sqrt) }

// Softplus returns log(1 + eˣ), as max(x, 0) + log(1 + exp(-|x|)) so that nothing overflows.
func (x *Var) Softplus() *Var {
	t := x.tape
	positive := t.apply(tensor.ReLU, x.value)
	minusAbs := t.zip(tensor.Add, x.value, t.affine(positive, -2, 0))
	y := t.zip(tensor.Add, positive, t.apply(tensor.Log, t.affine(t.apply(tensor.Exp, minusAbs), 1, 1)))
	return t.Record("Softplus", y, []*Var{x}, func(dy *tensor.Tensor) {
		x.accumulateProduct(dy, t.apply(tensor.Sigmoid, x.value))
	})
}

// Dropout zeroes each element with the given chance and scales up the rest, so
// that the mean is kept. It acts only in [Train] mode, and draws from the tape's Rand.
func (x *Var) Dropout(chance float64) *Var {
	t := x.tape
	if t.mode != Train || chance == 0 {
		return x
	}
	if !(0 < chance && chance <= 1) {
		panic(fmt.Sprintf("autograd: the chance of dropout is %v, want 0 to 1", chance))
	}
	mask, seed := t.New(x.Shape()...), kernels.SkipAhead(t.Random().Uint64(), t.share.before(x.value.Size()))
	t.backend.Bernoulli(mask, chance, float32(1/(1-chance)), seed)
	return x.Mul(t.Const(mask))
}

// StraightThrough returns value, but passes its gradient to x unchanged. It
// carries learning across a step, such as rounding, that has no useful slope.
func (x *Var) StraightThrough(value *Var) *Var {
	if !value.Shape().Equal(x.Shape()) {
		tensor.Misfit("StraightThrough", "the shapes differ", x.Shape(), value.Shape())
	}
	return x.tape.Record("StraightThrough", value.value, []*Var{x}, x.Accumulate)
}
