package ucgs

import (
	"math"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
)

// LogLikelihood is the patch decoder, told each panel's true tokens. It returns
// log p(tokens | predicted) as [panels], for predicted [panels, concepts, width].
func (m *Model) LogLikelihood(predicted *autograd.Var, tokens []int) *autograd.Var {
	return m.surprise(predicted, tokens, nil).Sum(1).Neg()
}

// Rank gives a score to each candidate's tokens, for one prediction [1, concepts, width].
func (m *Model) Rank(score Score, predicted *autograd.Var, tokens []int) *autograd.Var {
	count := len(tokens) / m.Tokenizer.Tokens()
	predicted = predicted.Expand(count, m.Concepts, m.Transformer.Width)
	ratio := func(recalls []float32) *autograd.Var {
		nothing := m.nothing.On(predicted.Tape()).Expand(predicted.Shape()...)
		return m.surprise(nothing, tokens, recalls).Sub(m.surprise(predicted, tokens, recalls)).Sum(1)
	}
	switch score {
	case SumOfProbabilities:
		return m.surprise(predicted, tokens, nil).Neg().Exp().Sum(1).Affine(1, 1e-30).Log()
	case Ratio:
		return ratio(nil)
	case TwoRatios:
		return ratio(nil).Add(ratio(make([]float32, count)).Scale(0.5))
	}
	return m.LogLikelihood(predicted, tokens)
}

// surprise returns -log p of each token, [panels, tokens], given the tokens before
// it. Those are hidden from any panel for which recalls, which may be nil, holds 0.
func (m *Model) surprise(predicted *autograd.Var, tokens []int, recalls []float32) *autograd.Var {
	t, length := predicted.Tape(), m.Tokenizer.Tokens()
	previous := autograd.Concat(1, m.start(predicted), m.codes(t, tokens, length)).Narrow(1, 0, length)
	if recalls != nil {
		previous = previous.Mul(t.Input(recalls, len(recalls), 1, 1))
	}
	x := m.patchDecoder.forward(m.patchesOut.forward(previous, 0), m.conceptsIn.Forward(predicted), autograd.Mask{Causal: true})
	return m.logits(x).CrossEntropy(t.Indices(tokens, x.Dim(0), length))
}

func (m *Model) logits(x *autograd.Var) *autograd.Var {
	if !m.Tied {
		return m.head.Forward(x)
	}
	t := x.Tape()
	return x.Linear(m.head.Weight.On(t).Add(m.likeness.Forward(m.codebook(t)).T()), autograd.Epilogue{})
}

func (m *Model) start(predicted *autograd.Var) *autograd.Var {
	return m.startCode.On(predicted.Tape()).Expand(predicted.Dim(0), 1, m.Tokenizer.Quantizer.Width)
}

// Sample draws tokens from the distribution that [Model.LogLikelihood] measures.
// The tape must be in [autograd.Infer] mode.
func (m *Model) Sample(predicted *autograd.Var, rng *rand.Rand) []int {
	t, panels, length := predicted.Tape(), predicted.Dim(0), m.Tokenizer.Tokens()
	cache := m.patchDecoder.NewKVCache(m.conceptsIn.Forward(predicted), autograd.Mask{}, length)
	tokens, previous := make([]int, panels*length), m.start(predicted)
	for i := range length {
		logits := m.logits(m.patchDecoder.norm.Forward(cache.Next(m.patchesOut.forward(previous, i)))) // [panels, 1, codes]
		drawn := draw(logits, rng)
		for panel, token := range drawn {
			tokens[panel*length+i] = token
		}
		previous = m.codes(t, drawn, 1)
	}
	return tokens
}

// draw samples from the softmax of each row, as the largest logit after Gumbel noise.
func draw(logits *autograd.Var, rng *rand.Rand) []int {
	noise := make([]float32, logits.Value().Size())
	for i := range noise {
		noise[i] = float32(-math.Log(rng.ExpFloat64()))
	}
	return logits.Add(logits.Tape().Input(noise, logits.Shape()...)).ArgMax().Ints()
}
