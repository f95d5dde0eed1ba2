package vqvae

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// coarseHalvings is how many halvings lie between the paper's two stages of residual blocks.
const coarseHalvings = 2

var (
	resize    = nn.Filter{Size: 4, Stride: 2, Pad: 1}
	keepSize  = nn.Filter{Size: 3, Stride: 1, Pad: 1}
	eachPixel = nn.Filter{Size: 1, Stride: 1}
)

func newEncoder(s nn.Scope, c Config) nn.Sequence {
	stage := func(s nn.Scope, in, halvings int) (layers nn.Sequence) {
		for i := range halvings {
			out := c.Width / 2
			if i == halvings-1 {
				out = c.Width
			}
			layers, in = append(layers, nn.NewConv(s.At("down", i), in, out, resize).Then(tensor.ReLU)), out
		}
		return append(layers, nn.NewConv(s.In("mix"), c.Width, c.Width, keepSize), newResiduals(s, c))
	}
	return nn.Sequence{
		stage(s.In("fine"), c.Channels, c.Halvings-coarseHalvings),
		stage(s.In("coarse"), c.Width, coarseHalvings),
		nn.NewConv(s.In("out"), c.Width, c.Quantizer.Width, eachPixel),
	}
}

func newDecoder(s nn.Scope, c Config) nn.Sequence {
	stage := func(s nn.Scope, out, doublings int) nn.Sequence {
		layers, in := nn.Sequence{newResiduals(s, c)}, c.Width
		for i := range doublings - 1 {
			layers, in = append(layers, nn.NewDeconv(s.At("up", i), in, c.Width/2, resize).Then(tensor.ReLU)), c.Width/2
		}
		return append(layers, nn.NewDeconv(s.At("up", doublings-1), in, out, resize))
	}
	return nn.Sequence{
		nn.NewConv(s.In("in"), c.Quantizer.Width, c.Width, keepSize).Then(tensor.ReLU),
		stage(s.In("coarse"), c.Width, coarseHalvings),
		stage(s.In("fine"), c.Channels, c.Halvings-coarseHalvings),
	}
}

// A residual block adds a two-layer correction to its input.
type residual struct{ squeeze, expand *nn.Conv }

// newResiduals returns two blocks, followed by a ReLU.
func newResiduals(s nn.Scope, c Config) nn.Sequence {
	block := func(s nn.Scope) residual {
		return residual{
			nn.NewConv(s.In("squeeze"), c.Width, c.Hidden, keepSize).Then(tensor.ReLU),
			nn.NewConv(s.In("expand"), c.Hidden, c.Width, eachPixel),
		}
	}
	first, second := block(s.At("residuals", 0)), block(s.At("residuals", 1))
	second.expand.Then(tensor.ReLU)
	return nn.Sequence{first, second}
}

func (r residual) Forward(x *autograd.Var) *autograd.Var {
	return r.expand.AddTo(x, r.squeeze.Forward(x.ReLU()))
}

// stem is a filter whose windows overlap their neighbours' by four pixels.
func stem(c Config) nn.Filter { return nn.Filter{Size: c.Stem + 4, Stride: c.Stem, Pad: 2} }

// newLeanEncoder leaves the pixels at once, and does its thinking on the grid of tokens.
func newLeanEncoder(s nn.Scope, c Config) nn.Sequence {
	layers, in := nn.Sequence{nn.NewConv(s.In("stem"), c.Channels, c.Width/2, stem(c)).Then(tensor.ReLU)}, c.Width/2
	for i := range c.Halvings {
		layers, in = append(layers, nn.NewConv(s.At("down", i), in, c.Width, resize).Then(tensor.ReLU)), c.Width
	}
	return append(layers, newResiduals(s, c), nn.NewConv(s.In("out"), c.Width, c.Quantizer.Width, eachPixel), unit{})
}

func newLeanDecoder(s nn.Scope, c Config) nn.Sequence {
	layers := nn.Sequence{nn.NewConv(s.In("in"), c.Quantizer.Width, c.Width, keepSize).Then(tensor.ReLU), newResiduals(s, c)}
	for i := range c.Halvings {
		out := c.Width
		if i == c.Halvings-1 {
			out /= 2
		}
		layers = append(layers, nn.NewDeconv(s.At("up", i), c.Width, out, resize).Then(tensor.ReLU))
	}
	return append(layers, nn.NewDeconv(s.In("stem").Amplified(0.25), c.Width/2, c.Channels, stem(c)))
}

// unit puts vectors on a sphere, so that no loss on them is met by shrinking them.
type unit struct{}

func (unit) Forward(x *autograd.Var) *autograd.Var { return nn.Unit(x) }
