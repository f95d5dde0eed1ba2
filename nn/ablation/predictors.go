package ablation

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// A transformer encodes every patch of the context as one sequence, and decodes
// the missing panel's places against it: equation 10 of the paper.
type transformer struct {
	context, query *nn.Linear
	encoder        *nn.Encoder
	norm           *nn.LayerNorm
	decoder        *nn.Decoder
	out            nn.Sequence
}

func newTransformer(s nn.Scope, c nn.TransformerConfig, patchWidth int) *transformer {
	return &transformer{
		context: nn.NewLinear(s.In("context"), c.Width+patchWidth, c.Width),
		query:   nn.NewLinear(s.In("query"), c.Width, c.Width),
		encoder: nn.NewEncoder(s.In("encoder"), c, tensor.ReLU),
		norm:    nn.NewLayerNorm(s.In("encoder_norm"), c.Width),
		decoder: nn.NewDecoder(s.In("decoder"), c, tensor.ReLU),
		out:     nn.Sequence{nn.NewLayerNorm(s.In("decoder_norm"), c.Width), nn.NewLinear(s.In("out"), c.Width, patchWidth)},
	}
}

func (p *transformer) predict(r regression) (patches, penalty *autograd.Var) {
	var all autograd.Mask
	memory := p.norm.Forward(p.encoder.Forward(p.context.Forward(autograd.Concat(2, r.where, r.what)), all))
	return p.out.Forward(p.decoder.Forward(p.query.Forward(r.asked), memory, all, all)), nil
}

// A neuralProcess is an attentive neural process (Kim et al., 2019). It takes a
// puzzle for a random function from places to patches. One path attends to the
// context from each place asked for; the other sums it up as a Gaussian over functions.
type neuralProcess struct {
	pairs, latentPairs nn.Sequence
	encoder            *nn.Encoder
	keys               nn.Sequence
	heads              int
	latent, decoder    nn.Sequence
}

func newNeuralProcess(s nn.Scope, c nn.TransformerConfig, patchWidth int) *neuralProcess {
	return &neuralProcess{
		pairs:       perceptron(s.In("pairs"), c.Width+patchWidth, c.Hidden, c.Width),
		latentPairs: perceptron(s.In("latent_pairs"), c.Width+patchWidth, c.Hidden, c.Width),
		encoder:     nn.NewEncoder(s.In("encoder"), c, tensor.ReLU),
		keys:        perceptron(s.In("keys").Amplified(2), c.Width, c.Hidden, c.Width),
		heads:       c.Heads,
		latent:      perceptron(s.In("latent"), c.Width, c.Hidden, 2*c.Width),
		decoder:     perceptron(s.In("decoder"), 3*c.Width, c.Hidden, patchWidth),
	}
}

func (p *neuralProcess) predict(r regression) (patches, penalty *autograd.Var) {
	t, context := r.what.Tape(), autograd.Concat(2, r.where, r.what)
	values := p.encoder.Forward(p.pairs.Forward(context), autograd.Mask{})
	attended := autograd.Attention(p.keys.Forward(r.asked), p.keys.Forward(r.where), values, p.heads, autograd.Mask{})

	seen := p.latentPairs.Forward(context)
	function := p.belief(seen)
	if r.truth != nil {
		prior := function
		function = p.belief(autograd.Concat(1, seen, p.latentPairs.Forward(autograd.Concat(2, r.asked, r.truth))))
		penalty = function.divergence(prior)
	}
	z := function.mean
	if t.Rand != nil {
		z = function.draw()
	}
	return p.decoder.Forward(autograd.Concat(2, attended, z.Unsqueeze(1).Expand(r.asked.Shape()...), r.asked)), penalty
}

// belief sums up pairs [puzzles, n, width].
func (p *neuralProcess) belief(pairs *autograd.Var) gaussian {
	both, width := p.latent.Forward(pairs.Mean(1)), pairs.Dim(2)
	return gaussian{both.Narrow(1, 0, width), both.Narrow(1, width, width).Sigmoid().Affine(0.9, 0.1)}
}

// A gaussian has independent dimensions, [puzzles, width].
type gaussian struct{ mean, deviation *autograd.Var }

func (g gaussian) draw() *autograd.Var {
	t, noise := g.mean.Tape(), make([]float32, g.mean.Value().Size())
	for i := range noise {
		noise[i] = float32(t.Random().NormFloat64())
	}
	return t.Input(noise, g.mean.Shape()...).Mul(g.deviation).Add(g.mean)
}

// divergence is KL(g ‖ from), as [puzzles].
func (g gaussian) divergence(from gaussian) *autograd.Var {
	ratio, gap := g.deviation.Div(from.deviation), g.mean.Sub(from.mean).Div(from.deviation)
	return ratio.Square().Add(gap.Square()).Affine(0.5, -0.5).Sub(ratio.Log()).Sum(1)
}

func perceptron(s nn.Scope, in, hidden, out int) nn.Sequence {
	return nn.Sequence{nn.NewLinear(s.In("hidden"), in, hidden).Then(tensor.ReLU), nn.NewLinear(s.In("out"), hidden, out)}
}
