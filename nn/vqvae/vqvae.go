// Package vqvae is the vector-quantised autoencoder (van den Oord et al., 2017)
// that turns an image into a small grid of tokens, and the tokens back into an
// image. The layers are those of appendix B.1 of the UCGS paper.
package vqvae

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// Kind marks the model files that hold a [Model].
const Kind = "vqvae"

// Config is the size of a [Model].
type Config struct {
	Side      int                `json:"side" toml:"side"` // of the square image, in pixels
	Channels  int                `json:"channels" toml:"channels"`
	Halvings  int                `json:"halvings" toml:"halvings"` // of the side, from pixels to tokens
	Width     int                `json:"width" toml:"width"`       // of the residual blocks; the layers between them have half
	Hidden    int                `json:"hidden" toml:"hidden"`     // inside a residual block
	Quantizer nn.QuantizerConfig `json:"quantizer" toml:"quantizer"`
}

// Paper returns the paper's sizes: 128×128 colour pixels become 4×4 of 512 codes.
func Paper() Config {
	return Config{Side: 128, Channels: 3, Halvings: 5, Width: 128, Hidden: 32,
		Quantizer: nn.QuantizerConfig{Codes: 512, Width: 64, Commitment: 0.25}}
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	err := cmp.Or(nn.Within("side", c.Side, 1, 1024), nn.Within("channels", c.Channels, 1, 256),
		nn.Within("halvings", c.Halvings, coarseHalvings+1, 10), nn.Within("width", c.Width, 2, 2048),
		nn.Within("hidden", c.Hidden, 1, 2048), nn.Section("quantizer", c.Quantizer))
	if err == nil && c.Side%(1<<c.Halvings) != 0 {
		return fmt.Errorf("side %d cannot be halved %d times", c.Side, c.Halvings)
	}
	return err
}

// Tokens is the number of tokens in an image.
func (c Config) Tokens() int { return c.grid() * c.grid() }

func (c Config) grid() int { return c.Side >> c.Halvings }

// coarseHalvings is how many halvings lie between the two stages of residual blocks.
const coarseHalvings = 2

var (
	resize    = nn.Filter{Size: 4, Stride: 2, Pad: 1}
	keepSize  = nn.Filter{Size: 3, Stride: 1, Pad: 1}
	eachPixel = nn.Filter{Size: 1, Stride: 1}
)

// Model is a convolutional encoder and decoder with a codebook between them.
type Model struct {
	Config
	Encoder, Decoder nn.Sequence
	Codebook         *nn.Quantizer
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	// At the usual scale so little of an image reaches the codes that they all become one.
	layers := s.Amplified(2)
	return &Model{c, newEncoder(layers.In("encoder"), c), newDecoder(layers.In("decoder"), c), nn.NewQuantizer(s.In("quantizer"), c.Quantizer)}
}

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

// Loss is the mean squared error of reconstructing images [batch, side, side,
// channels] from their tokens, plus the codebook's loss.
func (m *Model) Loss(images *autograd.Var) *autograd.Var {
	codes, _, codebookLoss := m.Codebook.Forward(m.Encoder.Forward(images)) // [batch, grid, grid, code width]
	return nn.MSE(m.Decoder.Forward(codes), images).Add(codebookLoss)
}

// Encode maps images [batch, side, side, channels] to int32 tokens [batch, tokens], row by row.
func (m *Model) Encode(images *autograd.Var) *tensor.Tensor {
	return m.Codebook.Nearest(m.Encoder.Forward(images)).Reshape(-1, m.Tokens())
}

// Decode maps tokens [batch, tokens] to images [batch, side, side, channels].
func (m *Model) Decode(t *autograd.Tape, tokens *tensor.Tensor) *autograd.Var {
	return m.Decoder.Forward(m.Codebook.Lookup(t, tokens.Reshape(-1, m.grid(), m.grid())))
}
