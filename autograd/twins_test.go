package autograd_test

import (
	"math"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

type twins struct {
	name            string
	shapes          shapes
	fused, composed op
}

func (p product) composed(f tensor.Unary) op {
	return func(x vars) *Var { return p.bare(x).Add(x[2]).Add(x[3]).Map(f) }
}

func (p product) twins(name string, shapes shapes) (all []twins) {
	for _, f := range []tensor.Unary{tensor.Identity, tensor.ReLU, tensor.GELU, tensor.Sigmoid, tensor.Tanh} {
		all = append(all, twins{name + "/" + f.String(), shapes, p.fused(f), p.composed(f)})
	}
	// The rest need a tame, positive sum.
	tame := func(f op) op {
		return func(x vars) *Var { return f(vars{x[0].Scale(0.01), x[1], x[2], x[3].Affine(1, 4)}) }
	}
	for _, f := range []tensor.Unary{tensor.Exp, tensor.Log, tensor.Sqrt} {
		all = append(all, twins{name + "/" + f.String(), shapes, tame(p.fused(f)), tame(p.composed(f))})
	}
	return all
}

func attentionTwins(name string, queries, keys int, mask Mask) twins {
	const batch, heads, width = 2, 3, 17
	future := make([]float32, queries*keys)
	for i := range future {
		if mask.Causal && i%keys > i/keys+keys-queries {
			future[i] = hidden
		}
	}
	split := func(x *Var) *Var { return x.Reshape(batch, -1, heads, width).Transpose(1, 2) }
	memory := tensor.Shape{batch, keys, heads * width}
	return twins{name, shapes{memory.With(1, queries), memory, memory}, attention(heads, mask), func(x vars) *Var {
		t := x[0].Tape()
		scores := split(x[0]).MatMul(split(x[1]).T()).Scale(float32(1 / math.Sqrt(width))).Add(t.Input(future, queries, keys))
		if mask.Bias != nil {
			scores = scores.Add(t.Const(mask.Bias).Expand(batch, queries, keys).Unsqueeze(1))
		}
		return scores.Softmax().MatMul(split(x[2])).Transpose(1, 2).Reshape(x[0].Shape()...)
	}}
}

// standardised normalises a matrix along one axis, then applies a gain and a bias.
func standardised(axis int) op {
	return func(x vars) *Var {
		centred := x[0].Sub(x[0].Mean(axis).Unsqueeze(axis))
		return centred.Div(centred.Square().Mean(axis).Unsqueeze(axis).Affine(1, 0.1).Sqrt()).Mul(x[1]).Add(x[2])
	}
}

func logSoftmax(x *Var) *Var { return x.Sub(x.Exp().Sum(-1).Log().Unsqueeze(-1)) }

func TestFusedOpsMatchTheirComposedTwins(t *testing.T) {
	all := []twins{
		{"LayerNorm", shapes{{301, 67}, {67}, {67}}, layerNorm, standardised(1)},
		{"BatchNorm", shapes{{301, 67}, {67}, {67}}, batchNorm, standardised(0)},
		{"Softmax", shapes{{9, 131}}, unary((*Var).Softmax), func(x vars) *Var { return logSoftmax(x[0]).Exp() }},
		{"LogSoftmax", shapes{{9, 131}}, unary((*Var).LogSoftmax), unary(logSoftmax)},
		{"CrossEntropy", shapes{{2, 131}}, crossEntropy(130, 7), func(x vars) *Var {
			return gather([]int{130, 131 + 7}, 2)(vars{logSoftmax(x[0]).Reshape(-1)}).Neg()
		}},
		{"MulAdd", shapes{{33, 67}, {33, 1}, {67}}, mulAdd, func(x vars) *Var { return x[0].Mul(x[1]).Add(x[2]) }},
		{"Dot", shapes{{33, 67}, {33, 67}}, binary((*Var).Dot), func(x vars) *Var { return x[0].Mul(x[1]).Sum() }},
		{"Softplus", shapes{{131}}, unary((*Var).Softplus), func(x vars) *Var { return x[0].Exp().Affine(1, 1).Log() }},
		attentionTwins("Attention", 19, 35, Mask{}),
		attentionTwins("Attention/one query", 1, 35, Mask{Causal: true}),
		attentionTwins("Attention/causal", 70, 70, Mask{Causal: true}),
		attentionTwins("Attention/padded", 19, 3, Mask{Bias: padding}),
		attentionTwins("Attention/both masks", 19, 35, Mask{Causal: true, Bias: wave(9, 35, 19).T()}),
	}
	all = append(all, linear.twins("Linear", shapes{{3, 13, 37}, {37, 71}, {71}, {3, 13, 71}})...)
	all = append(all, conv(2, 1).twins("Conv", shapes{{2, 9, 8, 5}, {3, 3, 5, 19}, {19}, {2, 5, 4, 19}})...)
	all = append(all, deconv(2, 1).twins("ConvTransposed", shapes{{2, 3, 5, 7}, {4, 4, 19, 7}, {19}, {2, 6, 10, 19}})...)
	reference.OnEveryPath(t, func(t *testing.T) {
		for _, pair := range all {
			pair.fused.outcome(waves(pair.shapes), 2).expect(t, pair.name, pair.composed.outcome(waves(pair.shapes), 1))
		}
	})
}
