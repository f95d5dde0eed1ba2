package autograd

import "github.com/gestalt/gestalt/tensor"

// A Var is a float32 tensor on a tape. Ops never change their inputs.
type Var struct {
	tape    *Tape
	value   *tensor.Tensor
	grad    *tensor.Tensor // contiguous; nil until something flows back
	step    uint32         // the tape's, when x was made
	tracked bool
	param   bool
	spent   bool // Backward has passed it
}

// Tape returns the tape that x is on.
func (x *Var) Tape() *Tape { return x.tape }

// Value returns the tensor, which is valid until the tape is reset.
func (x *Var) Value() *tensor.Tensor { return x.value }

// Shape returns the lengths of the axes, which the caller must not change.
func (x *Var) Shape() tensor.Shape { return x.value.Shape() }

// Dim is the length of one axis; -1 is the last.
func (x *Var) Dim(axis int) int { return x.value.Dim(axis) }

// Floats returns a copy of the elements, in row-major order.
func (x *Var) Floats() []float32 { return x.value.Floats() }

// Item returns the only element.
func (x *Var) Item() float32 { return x.value.Item() }

// NeedsGrad reports whether x depends on a parameter. A nil Var does not.
func (x *Var) NeedsGrad() bool { return x != nil && x.tracked }

// Grad is for hooks: it returns the gradient that has reached x so far. That is nil
// if none has, and once Backward has passed it on.
func (x *Var) Grad() *tensor.Tensor { return x.grad }

// Detach returns x's value as a constant.
func (x *Var) Detach() *Var { return x.tape.Const(x.value) }

// requireCurrent panics if x needs a gradient that the tape can no longer pass on.
func (x *Var) requireCurrent(op string) {
	if x.NeedsGrad() && x.step != x.tape.step {
		panic("autograd: " + op + " was given a value from before the tape was reset")
	}
}

// dense returns the value, copied if it is not contiguous; nil for a nil Var.
func (x *Var) dense() *tensor.Tensor {
	if x == nil {
		return nil
	}
	return x.tape.dense(x.value)
}

func (t *Tape) dense(x *tensor.Tensor) *tensor.Tensor {
	if x.Contiguous() {
		return x
	}
	return t.clone(x)
}

func (t *Tape) clone(x *tensor.Tensor) *tensor.Tensor {
	copied := t.arena.New(x.DType(), x.Shape()...)
	t.backend.Copy(copied, x)
	return copied
}
