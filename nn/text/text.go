// Package text turns a short prompt into a vector: a [Vocabulary] makes tokens
// of its words, and an [Encoder] reads the tokens.
package text

import (
	"cmp"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// Config is the size of an [Encoder], and its words. With no layers, the
// encoder is a bag of words.
type Config struct {
	Vocabulary Vocabulary `json:"vocabulary" toml:"-"` // comes from the data
	nn.TransformerConfig
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	return cmp.Or(c.Vocabulary.Validate(), c.TransformerConfig.Validate())
}

// An Encoder is a pre-norm transformer whose outputs are averaged.
type Encoder struct {
	Config
	Path      string
	Words     *nn.Embedding
	Positions *nn.Param // [1+MaxWords, width], or nil in a bag of words
	Encoder   *nn.Encoder
	Norm      *nn.LayerNorm
}

// New builds an encoder.
func New(s nn.Scope, c Config) *Encoder {
	e := &Encoder{Config: c, Path: s.Path()}
	e.Words = nn.NewEmbedding(s.In("words"), 1+len(c.Vocabulary), c.Width, 0.02)
	if c.Layers > 0 {
		e.Positions = s.Param("positions", nn.Normal(0.02), 1+MaxWords, c.Width)
	}
	e.Encoder = nn.NewEncoder(s.In("encoder"), c.TransformerConfig, tensor.GELU)
	e.Norm = nn.NewLayerNorm(s.In("norm"), c.Width)
	return e
}

// Forward summarises prompts, each from [Vocabulary.Tokens], as [batch, width].
func (e *Encoder) Forward(t *autograd.Tape, prompts [][]int) *autograd.Var {
	batch, longest, lengths := len(prompts), 0, make([]int, len(prompts))
	for i, tokens := range prompts {
		lengths[i], longest = len(tokens), max(longest, len(tokens))
	}
	padded, shares := make([]int, batch*longest), make([]float32, batch*longest)
	for i, tokens := range prompts {
		for j, token := range tokens {
			padded[i*longest+j], shares[i*longest+j] = token, 1/float32(len(tokens))
		}
	}
	return t.Layer(e.Path, func() *autograd.Var {
		x := e.Words.Forward(t, t.Indices(padded, batch, longest)) // [batch, longest, width]
		if e.Positions != nil {
			x = e.Encoder.Forward(x.Add(e.Positions.On(t).Narrow(0, 0, longest)), nn.PaddingMask(t, lengths, longest))
		}
		return e.Norm.Forward(x.Mul(t.Input(shares, batch, longest, 1)).Sum(1))
	})
}
