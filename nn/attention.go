package nn

import (
	"math"

	"github.com/gestalt/gestalt/autograd"
)

// Attention is multi-head attention with its four projections.
type Attention struct {
	Path                   string
	Heads                  int
	Query, Key, Value, Out *Linear
}

// NewAttention returns one whose inputs and output all have the given width.
func NewAttention(s Scope, width, heads int) *Attention {
	square := func(name string) *Linear { return NewLinear(s.In(name), width, width) }
	return &Attention{s.path, heads, square("q"), square("k"), square("v"), square("out")}
}

// Forward lets x [batch, queries, width] attend to memory [batch, keys, width],
// which for self-attention is x again.
func (a *Attention) Forward(x, memory *autograd.Var, mask autograd.Mask) *autograd.Var {
	return a.addTo(nil, x, memory, mask, nil)
}

// addTo is Forward plus a residual, with a cache; either may be nil.
func (a *Attention) addTo(residual, x, memory *autograd.Var, mask autograd.Mask, cache *keyValues) *autograd.Var {
	return x.Tape().Layer(a.Path, func() *autograd.Var {
		var k, v *autograd.Var
		if memory != nil {
			k, v = a.Key.Forward(memory), a.Value.Forward(memory)
		}
		if cache != nil {
			k, v = cache.extend(x.Tape(), k, v)
		}
		return a.Out.AddTo(residual, autograd.Attention(a.Query.Forward(x), k, v, a.Heads, mask))
	})
}

// PaddingMask hides the keys past each sequence's length, which is at least 1.
func PaddingMask(t *autograd.Tape, lengths []int, keys int) autograd.Mask {
	bias := make([]float32, len(lengths)*keys)
	for i, length := range lengths {
		for key := length; key < keys; key++ {
			bias[i*keys+key] = float32(math.Inf(-1))
		}
	}
	return autograd.Mask{Bias: t.Input(bias, len(lengths), 1, keys).Value()}
}
