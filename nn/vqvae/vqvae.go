// Package vqvae is the vector-quantised autoencoder (van den Oord et al., 2017)
// that turns an image into a small grid of tokens, and the tokens back into an
// image. The layers are those of appendix B.1 of the UCGS paper, or a lean
// set that suits one core.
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
	Side     int `json:"side" toml:"side"` // of the square image, in pixels
	Channels int `json:"channels" toml:"channels"`
	// Stem, unless it is 0, chooses the lean layers, and is the stride of their first filter.
	Stem      int                `json:"stem" toml:"stem"`
	Halvings  int                `json:"halvings" toml:"halvings"` // of the side, on the way to tokens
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
	fewestHalvings := coarseHalvings + 1
	if c.Stem > 0 {
		fewestHalvings = 1
	}
	err := cmp.Or(nn.Within("stem", c.Stem, 0, 32), nn.Within("side", c.Side, 1, 1024), nn.Within("channels", c.Channels, 1, 256),
		nn.Within("halvings", c.Halvings, fewestHalvings, 10), nn.Within("width", c.Width, 2, 2048),
		nn.Within("hidden", c.Hidden, 1, 2048), nn.Section("quantizer", c.Quantizer))
	if err == nil && c.Side%c.patch() != 0 {
		return fmt.Errorf("side %d does not divide into patches of %d pixels", c.Side, c.patch())
	}
	return err
}

// Tokens is the number of tokens in an image.
func (c Config) Tokens() int { return c.Grid() * c.Grid() }

// Grid is the number of tokens along each side.
func (c Config) Grid() int { return c.Side / c.patch() }

func (c Config) patch() int { return max(1, c.Stem) << c.Halvings }

// Model is a convolutional encoder and decoder with a codebook between them.
type Model struct {
	Config
	Encoder, Decoder nn.Sequence
	Codebook         *nn.Quantizer
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	encoder, decoder := NewLayers(s, c)
	return &Model{c, encoder, decoder, nn.NewQuantizer(s.In("quantizer"), c.Quantizer)}
}

// NewLayers builds the convolutions alone, which meet at [batch, grid, grid, code width].
func NewLayers(s nn.Scope, c Config) (encoder, decoder nn.Sequence) {
	// At the usual scale so little of an image reaches the codes that they all become one.
	s = s.Amplified(2)
	if c.Stem > 0 {
		return newLeanEncoder(s.In("encoder"), c), newLeanDecoder(s.In("decoder"), c)
	}
	return newEncoder(s.In("encoder"), c), newDecoder(s.In("decoder"), c)
}

// An Autoencoder is a [Model], or anything else that can be trained as one is.
type Autoencoder interface {
	Embed(images *autograd.Var) *autograd.Var
	Rebuild(embedded *autograd.Var) (images, loss *autograd.Var)
}

// Embed maps images [batch, side, side, channels] to a vector for each patch,
// [batch, tokens, code width], which is not yet quantised.
func (m *Model) Embed(images *autograd.Var) *autograd.Var {
	return m.Encoder.Forward(images).Reshape(-1, m.Tokens(), m.Quantizer.Width)
}

// Rebuild quantises vectors from [Model.Embed] and decodes them. It also returns the codebook's loss.
func (m *Model) Rebuild(patches *autograd.Var) (images, loss *autograd.Var) {
	codes, _, loss := m.Codebook.Forward(patches.Reshape(-1, m.Grid(), m.Grid(), m.Quantizer.Width))
	return m.Decoder.Forward(codes), loss
}

// Loss is the mean squared error of reconstructing images from their tokens, plus the codebook's loss.
func (m *Model) Loss(images *autograd.Var) *autograd.Var {
	rebuilt, codebookLoss := m.Rebuild(m.Embed(images))
	return nn.MSE(rebuilt, images).Add(codebookLoss)
}

// Encode maps images [batch, side, side, channels] to int32 tokens [batch, tokens], row by row.
func (m *Model) Encode(images *autograd.Var) *tensor.Tensor {
	return m.Codebook.Nearest(m.Embed(images))
}

// Decode maps tokens [batch, tokens] to images [batch, side, side, channels].
func (m *Model) Decode(t *autograd.Tape, tokens *tensor.Tensor) *autograd.Var {
	return m.Decoder.Forward(m.Codebook.Lookup(t, tokens.Reshape(-1, m.Grid(), m.Grid())))
}

// Standardize shifts and scales vectors […, code width] so that the codebook
// has mean zero and variance one in each dimension.
func (m *Model) Standardize(vectors *autograd.Var) *autograd.Var {
	mean, deviation := m.moments(vectors.Tape())
	return vectors.Sub(mean).Div(deviation)
}

// Unstandardize is the inverse of [Model.Standardize].
func (m *Model) Unstandardize(vectors *autograd.Var) *autograd.Var {
	mean, deviation := m.moments(vectors.Tape())
	return vectors.Mul(deviation).Add(mean)
}

func (m *Model) moments(t *autograd.Tape) (mean, deviation *autograd.Var) {
	codes := t.Const(m.Codebook.Codebook.Value)
	mean = codes.Mean(0)
	return mean, codes.Sub(mean).Square().Mean(0).Affine(1, 1e-12).Sqrt()
}
