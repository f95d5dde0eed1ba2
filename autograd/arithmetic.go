package autograd

import "github.com/gestalt/gestalt/tensor"

// zip returns f(a, b), broadcast, in a new tensor.
func (t *Tape) zip(f tensor.Binary, a, b *tensor.Tensor) *tensor.Tensor {
	y := t.New(tensor.Broadcast(f.String(), a.Shape(), b.Shape())...)
	t.backend.Zip(f, y, a, b)
	return y
}

// affine returns x·scale + shift in a new tensor.
func (t *Tape) affine(x *tensor.Tensor, scale, shift float32) *tensor.Tensor {
	y := t.New(x.Shape()...)
	t.backend.Affine(y, x, scale, shift)
	return y
}

// Add returns x + y. Like Sub, Mul and Div, it broadcasts.
func (x *Var) Add(y *Var) *Var {
	t := x.tape
	return t.Record("Add", t.zip(tensor.Add, x.value, y.value), []*Var{x, y}, func(dz *tensor.Tensor) {
		x.Accumulate(dz)
		y.Accumulate(dz)
	})
}

// Sub returns x - y.
func (x *Var) Sub(y *Var) *Var {
	t := x.tape
	return t.Record("Sub", t.zip(tensor.Sub, x.value, y.value), []*Var{x, y}, func(dz *tensor.Tensor) {
		if y.NeedsGrad() {
			y.Accumulate(t.affine(dz, -1, 0))
		}
		x.Accumulate(dz)
	})
}

// Mul returns x·y, element by element.
func (x *Var) Mul(y *Var) *Var {
	t := x.tape
	return t.Record("Mul", t.zip(tensor.Mul, x.value, y.value), []*Var{x, y}, func(dz *tensor.Tensor) {
		x.accumulateProduct(dz, y.value)
		y.accumulateProduct(dz, x.value)
	})
}

// Div returns x / y.
func (x *Var) Div(y *Var) *Var {
	t := x.tape
	z := t.zip(tensor.Div, x.value, y.value)
	return t.Record("Div", z, []*Var{x, y}, func(dz *tensor.Tensor) {
		t.backend.Zip(tensor.Div, dz, dz, y.value)
		if y.NeedsGrad() {
			y.accumulateProduct(t.affine(dz, -1, 0), z)
		}
		x.Accumulate(dz)
	})
}

// MulAdd returns x·scale + shift in one pass.
func (x *Var) MulAdd(scale, shift *Var) *Var {
	t := x.tape
	y := t.New(tensor.Broadcast("MulAdd", tensor.Broadcast("MulAdd", x.Shape(), scale.Shape()), shift.Shape())...)
	t.backend.MulAdd(y, x.value, scale.value, shift.value)
	return t.Record("MulAdd", y, []*Var{x, scale, shift}, func(dy *tensor.Tensor) {
		x.accumulateProduct(dy, scale.value)
		scale.accumulateProduct(dy, x.value)
		shift.Accumulate(dy)
	})
}

// accumulateProduct is Accumulate(g·factor), in one pass.
func (x *Var) accumulateProduct(g, factor *tensor.Tensor) {
	if !x.NeedsGrad() {
		return
	}
	t := x.tape
	if !g.Shape().Equal(x.Shape()) {
		x.Accumulate(t.sum(x.Shape(), g, factor))
	} else if grad, sofar := x.gradient(); sofar == nil {
		t.backend.Zip(tensor.Mul, grad, g, factor)
	} else {
		t.backend.MulAdd(grad, g, factor, sofar)
	}
}

// Affine returns x·scale + shift.
func (x *Var) Affine(scale, shift float32) *Var {
	t := x.tape
	return t.Record("Affine", t.affine(x.value, scale, shift), []*Var{x}, func(dy *tensor.Tensor) {
		t.backend.Affine(dy, dy, scale, 0)
		x.Accumulate(dy)
	})
}

// Scale returns x·factor.
func (x *Var) Scale(factor float32) *Var { return x.Affine(factor, 0) }

// Neg returns -x.
func (x *Var) Neg() *Var { return x.Scale(-1) }

// Square returns x².
func (x *Var) Square() *Var { return x.Mul(x) }
