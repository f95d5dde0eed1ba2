package ablation

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
)

// A Backbone is an autoencoder of panels [batch, side, side, 1].
type Backbone interface {
	vqvae.Autoencoder
	// Patches returns what a predictor sees, [batch, patches, width], at about unit variance.
	Patches(images *autograd.Var) *autograd.Var
	// Draw turns patches back into images.
	Draw(patches *autograd.Var) *autograd.Var
}

func newBackbone(s nn.Scope, c Config) Backbone {
	if c.Backbone == "patch" {
		return quantized{vqvae.New(s, c.Tokenizer)}
	}
	count, width := c.Patches()
	cells, features := c.Tokenizer.Tokens(), c.Tokenizer.Quantizer.Width
	b := &continuous{grid: c.Tokenizer.Grid()}
	b.encoder, b.decoder = vqvae.NewLayers(s, c.Tokenizer)
	if c.Backbone == "mono" {
		b.pack = nn.Sequence{reshape{1, cells * features}, nn.NewLinear(s.In("pack"), cells*features, width)}
		b.unpack = nn.NewLinear(s.In("unpack"), width, cells*features)
	} else {
		b.pack = newSlotAttention(s.In("pack"), cells, features, count, width)
		b.unpack = newBroadcast(s.In("unpack"), cells, features, width)
	}
	b.norm = nn.NewBatchNorm(s.In("norm"), width)
	b.norm.Gain.Trainable, b.norm.Bias.Trainable = false, false
	return b
}

// quantized is the backbone of UCGS-T, whose patches are codes.
type quantized struct{ *vqvae.Model }

func (b quantized) Patches(images *autograd.Var) *autograd.Var {
	return b.Standardize(b.Codebook.Lookup(images.Tape(), b.Encode(images)))
}

func (b quantized) Draw(patches *autograd.Var) *autograd.Var {
	return b.Decode(patches.Tape(), b.Codebook.Nearest(b.Unstandardize(patches)))
}

// continuous has the same convolutions, with another bottleneck in place of the codebook.
type continuous struct {
	encoder, decoder nn.Sequence
	grid             int
	pack, unpack     nn.Module // between [batch, grid, grid, features] and [batch, patches, width]
	norm             *nn.BatchNorm
}

// spread makes embeddings about as far apart as a tokenizer's, so that one weight of a loss on them suits both.
const spread = 0.1

func (b *continuous) Embed(images *autograd.Var) *autograd.Var {
	return b.Patches(images).Scale(spread)
}

func (b *continuous) Rebuild(embedded *autograd.Var) (images, loss *autograd.Var) {
	t := embedded.Tape()
	return b.Draw(embedded.Scale(1 / spread)), t.Const(t.Zeros())
}

func (b *continuous) Patches(images *autograd.Var) *autograd.Var {
	return b.norm.Forward(b.pack.Forward(b.encoder.Forward(images)))
}

func (b *continuous) Draw(patches *autograd.Var) *autograd.Var {
	return b.decoder.Forward(b.unpack.Forward(patches).Reshape(patches.Dim(0), b.grid, b.grid, -1))
}

// reshape gives each example of a batch this shape.
type reshape [2]int

func (r reshape) Forward(x *autograd.Var) *autograd.Var { return x.Reshape(-1, r[0], r[1]) }
