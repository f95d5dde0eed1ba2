package autograd

import "github.com/gestalt/gestalt/tensor"

// An Epilogue is the work that usually follows a product, fused into it:
//
//	result = Activation(product + Bias + Residual)
//
// Its zero value does nothing.
type Epilogue struct {
	Bias       *Var // as long as the result's last axis
	Residual   *Var // shaped like the result
	Activation tensor.Unary
}

// fuse records a product of x and w, of the given shape, and its epilogue.
// backward gets the gradient of the bare product, and must leave it unchanged.
func (e Epilogue) fuse(op string, x, w *Var, shape tensor.Shape, forward func(*tensor.Tensor, tensor.Epilogue), backward func(*tensor.Tensor)) *Var {
	if e.Bias != nil && !e.Bias.Shape().Equal(shape[len(shape)-1:]) {
		tensor.Misfit(op, "the bias does not match the result's last axis", shape, e.Bias.Shape())
	}
	if e.Residual != nil && !e.Residual.Shape().Equal(shape) {
		tensor.Misfit(op, "the residual does not match the result", shape, e.Residual.Shape())
	}
	if e.Activation == tensor.Log { // its gradient would need the sum, which is not kept
		e.Activation = tensor.Identity
		return e.fuse(op, x, w, shape, forward, backward).Log()
	}
	t := x.tape
	y, finish := t.New(shape...), tensor.Epilogue{Bias: e.Bias.dense(), Addend: e.Residual.dense(), Activation: e.Activation}
	if e.Activation == tensor.GELU && t.mode != Infer {
		finish.Slope = t.New(shape...)
	}
	forward(y, finish)
	return t.Record(op, y, []*Var{x, w, e.Bias, e.Residual}, func(dy *tensor.Tensor) {
		if finish.Slope != nil {
			t.backend.Zip(tensor.Mul, dy, dy, finish.Slope)
		} else if e.Activation != tensor.Identity {
			t.backend.MapGrad(e.Activation, dy, dy, y)
		}
		if e.Bias.NeedsGrad() {
			e.Bias.accumulateSum(dy)
		}
		backward(dy)
		e.Residual.Accumulate(dy)
	})
}
