package nn

import (
	"cmp"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// A Variant is how a published transformer differs from the usual one, which is
// the zero Variant: pre-norm, with GELU.
type Variant struct {
	PostNorm  bool    `json:"post_norm,omitempty"`  // see [Block]
	QuickGELU bool    `json:"quick_gelu,omitempty"` // CLIP's approximation of GELU
	Epsilon   float32 `json:"epsilon,omitempty"`    // of the layer norms; 0 for the usual
}

// Validate implements [Config].
func (v Variant) Validate() error { return Within("epsilon", v.Epsilon, 0, 1) }

// NewLayerNorm is [NewLayerNorm] with the variant's epsilon.
func (v Variant) NewLayerNorm(s Scope, width int) *LayerNorm {
	n := NewLayerNorm(s, width)
	n.Epsilon = cmp.Or(v.Epsilon, n.Epsilon)
	return n
}

// NewEncoder is [NewEncoder] with blocks of this variant.
func (v Variant) NewEncoder(s Scope, c TransformerConfig) *Encoder {
	e := NewEncoder(s, c, tensor.GELU)
	for _, b := range e.Blocks {
		epsilon := cmp.Or(v.Epsilon, b.AttnNorm.Epsilon)
		b.PostNorm, b.AttnNorm.Epsilon, b.MLPNorm.Epsilon = v.PostNorm, epsilon, epsilon
		if v.QuickGELU {
			b.MLP.Up.Activation, b.MLP.Between = tensor.Identity, quickGELU{}
		}
	}
	return e
}

type quickGELU struct{}

func (quickGELU) Forward(x *autograd.Var) *autograd.Var { return x.Mul(x.Scale(1.702).Sigmoid()) }
