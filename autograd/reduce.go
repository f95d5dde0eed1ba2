package autograd

import (
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// sum returns x, or x·weights, summed down to a shape that broadcasts to x's.
func (t *Tape) sum(shape tensor.Shape, x, weights *tensor.Tensor) *tensor.Tensor {
	y := t.New(shape...)
	t.backend.Sum(y, x, weights)
	return y
}

// Sum adds along the given axes and drops them. With none, it adds everything.
func (x *Var) Sum(axes ...int) *Var {
	var kept, dropped tensor.Shape
	if len(axes) > 0 {
		kept, dropped = slices.Clone(x.Shape()), without(x.Shape(), axes...)
	}
	for _, axis := range axes {
		kept[kept.Axis(axis)] = 1
	}
	return x.tape.Record("Sum", x.tape.sum(kept, x.value, nil).Reshape(dropped...), []*Var{x}, func(dy *tensor.Tensor) {
		x.Accumulate(dy.Reshape(kept...).Expand(x.Shape()...))
	})
}

// Mean averages along the given axes and drops them. With none, it averages everything.
func (x *Var) Mean(axes ...int) *Var {
	sum := x.Sum(axes...)
	return sum.Scale(float32(sum.value.Size()) / float32(x.value.Size()))
}

// Dot returns the sum of x·y over all elements, in one pass.
func (x *Var) Dot(y *Var) *Var {
	if !x.Shape().Equal(y.Shape()) {
		tensor.Misfit("Dot", "the shapes differ", x.Shape(), y.Shape())
	}
	return x.tape.Record("Dot", x.tape.sum(nil, x.value, y.value), []*Var{x, y}, func(dz *tensor.Tensor) {
		x.accumulateProduct(y.value, dz)
		y.accumulateProduct(x.value, dz)
	})
}

func requireChoices(op string, x *Var) {
	if x.value.Rank() == 0 || x.Dim(-1) == 0 {
		tensor.Misfit(op, "need a last axis with something to choose", x.Shape())
	}
}

// ArgMax returns the index of the first largest element along the last axis, passing over NaNs.
func (x *Var) ArgMax() *tensor.Tensor {
	requireChoices("ArgMax", x)
	best := x.tape.arena.New(tensor.Int32, without(x.Shape(), -1)...)
	x.tape.backend.ArgMax(best, x.dense())
	return best
}

func (x *Var) softmax() (p, logSums *tensor.Tensor) {
	p, logSums = x.tape.New(x.Shape()...), x.tape.New(x.Shape().With(-1, 1)...)
	x.tape.backend.Softmax(p, logSums, x.dense())
	return p, logSums
}

// Softmax turns the last axis into probabilities.
func (x *Var) Softmax() *Var {
	t := x.tape
	p, logSums := x.softmax()
	return t.Record("Softmax", p, []*Var{x}, func(dy *tensor.Tensor) {
		t.backend.Zip(tensor.Sub, dy, dy, t.sum(logSums.Shape(), dy, p))
		x.accumulateProduct(dy, p)
	})
}

// LogSoftmax turns the last axis into log-probabilities. Like [Var.CrossEntropy]
// it never overflows, but is only as precise as a row's largest logit: to 0.001 at 10⁴.
func (x *Var) LogSoftmax() *Var {
	t := x.tape
	p, logSums := x.softmax()
	return t.Record("LogSoftmax", t.zip(tensor.Sub, x.value, logSums), []*Var{x}, func(dy *tensor.Tensor) {
		t.backend.MulAdd(dy, p, t.affine(t.sum(logSums.Shape(), dy, nil), -1, 0), dy)
		x.Accumulate(dy)
	})
}

// CrossEntropy returns -log softmax(x)[label] for each row: logits […, classes]
// and labels […] give […]. A row with a negative label gives zero.
func (x *Var) CrossEntropy(labels *tensor.Tensor) *Var {
	requireChoices("CrossEntropy", x)
	t := x.tape
	if labels.DType() != tensor.Int32 || !labels.Shape().Equal(without(x.Shape(), -1)) {
		tensor.Misfit("CrossEntropy", "need an int32 label for each row", x.Shape(), labels.Shape())
	}
	labels = t.dense(labels)
	losses, p := t.New(labels.Shape()...), t.New(x.Shape()...)
	t.backend.CrossEntropy(losses, p, x.dense(), labels)
	return t.Record("CrossEntropy", losses, []*Var{x}, func(dy *tensor.Tensor) {
		dx := t.New(x.Shape()...)
		t.backend.CrossEntropyGrad(dx, dy, p, labels)
		x.Accumulate(dx)
	})
}
