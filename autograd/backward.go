package autograd

import (
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// backwardPass tracks the memory of the op whose backward function is running.
// That op's dy, and whatever it allocates, go back to the arena when it returns,
// unless an input has kept one as its gradient.
type backwardPass struct {
	dy    *tensor.Tensor
	start tensor.Mark
	kept  []*tensor.Tensor
}

// Backward computes the gradient of a scalar with respect to every parameter.
// It uses up the recorded ops; the gradients of later losses on the same tape
// are added to these.
func (t *Tape) Backward(loss *Var) {
	if loss.value.Size() != 1 {
		tensor.Misfit("Backward", "the loss must be one number", loss.Shape())
	}
	if !loss.tracked || loss.tape != t {
		panic("autograd: the loss depends on no parameter of this tape; is it in Infer mode?")
	}
	loss.requireCurrent("Backward")
	one := t.New(loss.Shape()...)
	t.backend.Fill(one, 1)
	t.pass = backwardPass{dy: one, start: t.arena.Mark(), kept: t.pass.kept[:0]}
	loss.Accumulate(one)

	for _, n := range slices.Backward(t.nodes) {
		if n.result == nil {
			n.backward(nil)
			continue
		}
		dy := n.result.grad
		n.result.grad, n.result.spent = nil, true
		if dy == nil {
			continue
		}
		t.pass = backwardPass{dy: dy, start: t.arena.Mark(), kept: t.pass.kept[:0]}
		n.backward(dy)
		t.arena.ReleaseSince(t.pass.start, t.pass.kept...)
		if !slices.ContainsFunc(t.pass.kept, dy.Shares) {
			t.arena.Release(dy)
		}
	}
	clear(t.nodes)
	t.nodes = t.nodes[:0]
}

// Accumulate adds g to the gradient of x, if x needs one. If x was broadcast to
// g's shape, g is summed back down.
//
// To save a copy, x may keep g itself. After this call a backward function may
// use g only to pass it to Accumulate again.
func (x *Var) Accumulate(g *tensor.Tensor) {
	if !x.NeedsGrad() {
		return
	}
	t := x.tape
	if !g.Shape().Equal(x.Shape()) {
		x.accumulateSum(g)
		return
	}
	free := g.Shares(t.pass.dy) || g.LentSince(t.pass.start)
	if x.grad == nil && !x.param && free && g.Whole() && !slices.ContainsFunc(t.pass.kept, g.Shares) {
		x.keep(g)
		return
	}
	if i := slices.Index(t.pass.kept, x.grad); i >= 0 {
		// x kept a tensor of this op's, which another input may yet be given.
		x.grad = t.zip(tensor.Add, x.grad, g)
		t.pass.kept[i] = x.grad
	} else if grad, sofar := x.gradient(); sofar == nil {
		t.backend.Copy(grad, g)
	} else {
		t.backend.Zip(tensor.Add, grad, sofar, g)
	}
}

// accumulateSum is Accumulate, but never keeps g.
func (x *Var) accumulateSum(g *tensor.Tensor) {
	if x.grad != nil {
		x.Accumulate(x.tape.sum(x.Shape(), g, nil))
		return
	}
	grad, _ := x.gradient()
	x.tape.backend.Sum(grad, g, nil)
}

// gradient returns where x's gradient goes, for kernels that can add to it as
// they write. sofar is the same tensor if it holds a gradient already, else nil.
func (x *Var) gradient() (grad, sofar *tensor.Tensor) {
	if x.grad != nil {
		return x.grad, x.grad
	}
	if x.param {
		x.grad = x.tape.grads.New(tensor.Float32, x.Shape()...)
	} else {
		x.keep(x.tape.New(x.Shape()...))
	}
	return x.grad, nil
}

// zeroedGradient returns x's gradient so far, for ops that add to a part of it.
func (x *Var) zeroedGradient() *tensor.Tensor {
	grad, sofar := x.gradient()
	if sofar == nil {
		x.tape.backend.Fill(grad, 0)
	}
	return grad
}

func (x *Var) keep(g *tensor.Tensor) {
	if x.spent {
		panic("autograd: Backward has already been through this value; add the losses first, or Detach it")
	}
	x.grad = g
	x.tape.pass.kept = append(x.tape.pass.kept, g)
}
