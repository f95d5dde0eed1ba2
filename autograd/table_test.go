package autograd_test

import (
	"math"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

type (
	vars   = []*Var
	shapes = []tensor.Shape
	op     func(x vars) *Var
)

func unary(f func(*Var) *Var) op        { return func(x vars) *Var { return f(x[0]) } }
func binary(f func(*Var, *Var) *Var) op { return func(x vars) *Var { return f(x[0], x[1]) } }
func twice(f func(*Var, *Var) *Var) op  { return func(x vars) *Var { return f(x[0], x[0]) } }
func positive(x *Var) *Var              { return x.Affine(1, 2) }

// A product is Linear, or a convolution with its window chosen.
type product func(x, w *Var, e Epilogue) *Var

func conv(stride, pad int) product {
	return func(x, w *Var, e Epilogue) *Var { return x.Conv(w, tensor.Window{Stride: stride, Pad: pad}, e) }
}

func deconv(stride, pad int) product {
	return func(x, w *Var, e Epilogue) *Var {
		return x.ConvTransposed(w, tensor.Window{Stride: stride, Pad: pad}, e)
	}
}

func (p product) bare(x vars) *Var { return p(x[0], x[1], Epilogue{}) }

func (p product) fused(f tensor.Unary) op {
	return func(x vars) *Var { return p(x[0], x[1], Epilogue{Bias: x[2], Residual: x[3], Activation: f}) }
}

var linear product = (*Var).Linear

func attention(heads int, mask Mask) op {
	return func(x vars) *Var {
		return Attention(x[0], x[1], x[2], heads, Mask{Causal: mask.Causal, Bias: beside(x[0], mask.Bias)})
	}
}

// beside returns a constant, which may be nil, on the device that x is on.
func beside(x *Var, constant *tensor.Tensor) *tensor.Tensor {
	if constant == nil || constant.Backend() == x.Tape().Backend() {
		return constant
	}
	return x.Tape().Input(constant.Floats(), constant.Shape()...).Value()
}

func layerNorm(x vars) *Var { return x[0].LayerNorm(x[1], x[2], 0.1) }

func batchNorm(x vars) *Var {
	y, _, _ := x[0].BatchNorm(x[1], x[2], 0.1)
	return y
}

func mulAdd(x vars) *Var { return x[0].MulAdd(x[1], x[2]) }

func crossEntropy(labels ...int) op {
	return func(x vars) *Var {
		return x[0].CrossEntropy(x[0].Tape().Indices(labels, x[0].Shape()[:len(x[0].Shape())-1]...))
	}
}

func gather(indices []int, shape ...int) op {
	return func(x vars) *Var { return x[0].Gather(x[0].Tape().Indices(indices, shape...)) }
}

var (
	hidden  = float32(math.Inf(-1))
	padding = tensor.FromFloats(tensor.CPU{}, []float32{0, 0.5, hidden, 0, hidden, hidden}, 2, 1, 3)
)

// A row is named for its op. Its inputs have the given shapes, and
// internal/reference/python/ops.py has a row of the same name.
type row struct {
	name   string
	shapes shapes
	op     op
}

var table = []row{
	{"Add", shapes{{3, 5}, {3, 5}}, binary((*Var).Add)},
	{"Add/broadcast", shapes{{2, 1, 3}, {4, 1}}, binary((*Var).Add)},
	{"Add/twice", shapes{{5}}, twice((*Var).Add)},
	{"Add/empty", shapes{{0, 3}, {3}}, binary((*Var).Add)},
	{"Sub", shapes{{3, 1}, {3, 5}}, binary((*Var).Sub)},
	{"Sub/twice", shapes{{5}}, twice((*Var).Sub)},
	{"Mul", shapes{{2, 3, 4}, {3, 1}}, binary((*Var).Mul)},
	{"Mul/scalar", shapes{{}, {19}}, binary((*Var).Mul)},
	{"Div", shapes{{3, 5}, {5}}, func(x vars) *Var { return x[0].Div(positive(x[1])) }},
	{"Div/twice", shapes{{5}}, func(x vars) *Var { return twice((*Var).Div)(vars{positive(x[0])}) }},
	{"MulAdd", shapes{{2, 1, 3}, {3}, {2, 1}}, mulAdd},
	{"MulAdd/thrice", shapes{{5}}, func(x vars) *Var { return x[0].MulAdd(x[0], x[0]) }},
	{"Affine", shapes{{2, 3}}, func(x vars) *Var { return x[0].Affine(3, -1) }},
	{"Scale", shapes{{2, 3}}, func(x vars) *Var { return x[0].Scale(3) }},
	{"Neg", shapes{{}}, unary((*Var).Neg)},
	{"Square", shapes{{2, 3}}, unary((*Var).Square)},

	{"Map", shapes{{2, 3}}, func(x vars) *Var { return x[0].Map(tensor.Identity) }},
	{"ReLU", shapes{{2, 9}}, unary((*Var).ReLU)},
	{"GELU", shapes{{2, 9}}, func(x vars) *Var { return x[0].Scale(4).GELU() }},
	{"Sigmoid", shapes{{2, 9}}, unary((*Var).Sigmoid)},
	{"Tanh", shapes{{2, 9}}, unary((*Var).Tanh)},
	{"Tanh/empty", shapes{{2, 0}}, unary((*Var).Tanh)},
	{"Exp", shapes{{2, 9}}, unary((*Var).Exp)},
	{"Log", shapes{{2, 9}}, func(x vars) *Var { return positive(x[0]).Log() }},
	{"Sqrt", shapes{{2, 9}}, func(x vars) *Var { return positive(x[0]).Sqrt() }},
	{"Softplus", shapes{{2, 9}}, unary((*Var).Softplus)},
	{"Softplus/large", shapes{{9}}, func(x vars) *Var { return x[0].Scale(200).Softplus().Scale(0.005) }},
	{"Dropout", shapes{{3, 7}}, func(x vars) *Var { return x[0].Dropout(0.4) }},
	{"StraightThrough", shapes{{2, 3}}, func(x vars) *Var { return x[0].StraightThrough(x[0].Tanh()) }},
	{"Detach", shapes{{2, 3}}, func(x vars) *Var { return x[0].Mul(x[0].Detach()) }},

	{"Sum", shapes{{3, 5}}, func(x vars) *Var { return x[0].Sum() }},
	{"Sum/apart", shapes{{2, 3, 2, 3}}, func(x vars) *Var { return x[0].Sum(0, -2) }},
	{"Sum/empty", shapes{{0, 3}}, func(x vars) *Var { return x[0].Sum(0) }},
	{"Mean", shapes{{2, 3, 4}}, func(x vars) *Var { return x[0].Mean(1) }},
	{"Dot", shapes{{3, 5}, {3, 5}}, binary((*Var).Dot)},
	{"Dot/twice", shapes{{7}}, twice((*Var).Dot)},
	{"Softmax", shapes{{2, 2, 5}}, unary((*Var).Softmax)},
	{"Softmax/masked", shapes{{2, 2, 3}}, func(x vars) *Var { return x[0].Add(x[0].Tape().Const(beside(x[0], padding))).Softmax() }},
	{"Softmax/empty", shapes{{0, 5}}, unary((*Var).Softmax)},
	{"LogSoftmax", shapes{{2, 17}}, unary((*Var).LogSoftmax)},
	{"CrossEntropy", shapes{{2, 2, 5}}, crossEntropy(4, -1, 0, 2)},
	{"CrossEntropy/vector", shapes{{5}}, crossEntropy(3)},
	{"CrossEntropy/empty", shapes{{0, 5}}, crossEntropy()},

	{"Reshape", shapes{{2, 3, 2}}, func(x vars) *Var { return x[0].Reshape(4, -1) }},
	{"Unsqueeze", shapes{{2, 3}}, func(x vars) *Var { return x[0].Unsqueeze(-1).Unsqueeze(1) }},
	{"Permute", shapes{{2, 3, 4}}, func(x vars) *Var { return x[0].Permute(-1, 0, 1) }},
	{"Transpose", shapes{{2, 3, 2}}, func(x vars) *Var { return x[0].Transpose(0, 1) }},
	{"T", shapes{{3, 3}}, func(x vars) *Var { return x[0].T().Add(x[0]) }},
	{"Expand", shapes{{3, 1}}, func(x vars) *Var { return x[0].Expand(2, 3, 2) }},
	{"Narrow", shapes{{2, 5}}, func(x vars) *Var { return x[0].Narrow(1, 0, 3).Mul(x[0].Narrow(-1, 1, 3)) }},
	{"Narrow/empty", shapes{{2, 5}}, func(x vars) *Var { return x[0].Narrow(0, 2, 0) }},
	{"Select", shapes{{2, 3, 2}}, func(x vars) *Var { return x[0].Select(1, 2) }},
	{"Concat", shapes{{2, 3}, {2, 1}}, func(x vars) *Var { return Concat(-1, x[0], x[1], x[0]) }},
	{"Concat/empty", shapes{{2, 3}, {0, 3}}, func(x vars) *Var { return Concat(0, x...) }},
	{"Gather", shapes{{4, 2, 2}}, gather([]int{3, 0, 3, 1}, 2, 2)},
	{"Gather/empty", shapes{{4, 2}}, gather(nil, 0)},
	{"Gather/ArgMax", shapes{{3, 4}}, func(x vars) *Var { return x[0].T().Gather(x[0].ArgMax()) }},

	{"Linear", shapes{{2, 3, 5}, {5, 3}}, linear.bare},
	{"Linear/vector", shapes{{5}, {5, 1}}, linear.bare},
	{"Linear/fused", shapes{{3, 4}, {4, 5}, {5}, {3, 5}}, linear.fused(tensor.GELU)},
	{"Linear/thrice", shapes{{3, 3}}, func(x vars) *Var { return x[0].Linear(x[0], Epilogue{Residual: x[0]}) }},
	{"Linear/expanded", shapes{{4}, {4, 1}}, func(x vars) *Var { return linear.bare(vars{x[0].Expand(3, 4), x[1].Expand(4, 2)}) }},
	{"Linear/no rows", shapes{{0, 4}, {4, 2}, {2}, {0, 2}}, linear.fused(tensor.GELU)},
	{"Linear/no terms", shapes{{3, 0}, {0, 2}, {2}, {3, 2}}, linear.fused(tensor.GELU)},
	{"MatMul", shapes{{2, 3, 4}, {2, 4, 3}}, binary((*Var).MatMul)},
	{"MatMul/broadcast", shapes{{2, 1, 2, 3}, {3, 3, 1}}, binary((*Var).MatMul)},
	{"MatMul/matrix", shapes{{2, 3}, {2, 3, 2}}, binary((*Var).MatMul)},
	{"MatMul/twice", shapes{{2, 1, 2, 3}}, func(x vars) *Var { return x[0].MatMul(x[0].T()) }},
	{"MatMul/no batch", shapes{{0, 2, 3}, {1, 3, 2}}, binary((*Var).MatMul)},
	{"MatMul/no terms", shapes{{2, 2, 0}, {2, 0, 3}}, binary((*Var).MatMul)},

	{"Conv", shapes{{2, 3, 4, 2}, {3, 3, 2, 3}}, conv(1, 1).bare},
	{"Conv/leftover", shapes{{1, 6, 5, 1}, {3, 3, 1, 2}}, conv(2, 0).bare},
	{"Conv/gaps", shapes{{1, 5, 4, 2}, {1, 1, 2, 3}}, conv(2, 1).bare},
	{"Conv/fused", shapes{{1, 4, 4, 1}, {4, 4, 1, 2}, {2}, {1, 2, 2, 2}}, conv(2, 1).fused(tensor.ReLU)},
	{"ConvTransposed", shapes{{2, 2, 3, 2}, {3, 3, 1, 2}}, deconv(2, 0).bare},
	{"ConvTransposed/gaps", shapes{{1, 2, 2, 3}, {2, 2, 2, 3}}, deconv(3, 1).bare},
	{"ConvTransposed/fused", shapes{{1, 2, 1, 2}, {4, 4, 1, 2}, {1}, {1, 4, 2, 1}}, deconv(2, 1).fused(tensor.Sigmoid)},

	{"Attention", shapes{{2, 2, 6}, {2, 3, 6}, {2, 3, 6}}, attention(2, Mask{})},
	{"Attention/causal", shapes{{1, 3, 4}, {1, 5, 4}, {1, 5, 4}}, attention(2, Mask{Causal: true})},
	{"Attention/padded", shapes{{2, 2, 3}, {2, 3, 3}, {2, 3, 3}}, attention(3, Mask{Bias: padding})},
	{"Attention/thrice", shapes{{2, 3, 4}}, func(x vars) *Var { return attention(1, Mask{Causal: true, Bias: padding})(vars{x[0], x[0], x[0]}) }},
	{"LayerNorm", shapes{{2, 2, 9}, {9}, {9}}, layerNorm},
	{"LayerNorm/thrice", shapes{{5}}, func(x vars) *Var { return layerNorm(vars{x[0], x[0], x[0]}) }},
	{"LayerNorm/empty", shapes{{0, 3}, {3}, {3}}, layerNorm},
	{"BatchNorm", shapes{{2, 2, 3, 3}, {3}, {3}}, batchNorm},
}
