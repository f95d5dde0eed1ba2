// Package vit is the Vision Transformer (Dosovitskiy et al., 2021): an image is
// cut into patches, and the patches are read like the words of a sentence.
package vit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
)

// Config is the size of a [Model].
type Config struct {
	Side       int  `json:"side" toml:"side"` // of the square image, in pixels
	Channels   int  `json:"channels" toml:"channels"`
	Patch      int  `json:"patch" toml:"patch"`             // side of a patch
	ClassToken bool `json:"class_token" toml:"class_token"` // summarise by an extra token, not by the mean
	nn.TransformerConfig
	Pretrained Pretrained `json:"pretrained,omitzero" toml:"-"`
}

// Pretrained is how a checkpoint's model differs from one trained here.
type Pretrained struct {
	Variant  nn.Variant `json:"variant"`
	StemNorm bool       `json:"stem_norm"` // CLIP's stem has no bias, and a norm follows it
	// Red, green and blue, from 0 to 1, are standardised by these unless Deviation is zero.
	Mean      [3]float32 `json:"mean"`
	Deviation [3]float32 `json:"deviation"`
}

// Standardizes reports whether the model takes colour, or grey in its place, from 0 to 1.
func (p Pretrained) Standardizes() bool { return p.Deviation != [3]float32{} }

// Validate implements [nn.Config].
func (c Config) Validate() error {
	err := cmp.Or(nn.Within("side", c.Side, 1, 1024), nn.Within("channels", c.Channels, 1, 256),
		nn.Within("patch", c.Patch, 1, c.Side), c.TransformerConfig.Validate(), c.Pretrained.Variant.Validate())
	if c.Pretrained.Standardizes() {
		err = cmp.Or(err, nn.Within("channels", c.Channels, 3, 3), nn.Within("the pixels' deviation", slices.Min(c.Pretrained.Deviation[:]), 1e-6, 1e6))
	}
	if err == nil && c.Side%c.Patch != 0 {
		return fmt.Errorf("side %d does not divide into patches of %d", c.Side, c.Patch)
	}
	return err
}

// Patches is the number of patches in an image.
func (c Config) Patches() int { return (c.Side / c.Patch) * (c.Side / c.Patch) }

// Model is a pre-norm transformer with GELU.
type Model struct {
	Config
	Path      string
	Stem      *nn.Conv
	Class     *nn.Param     // [1, width], or nil
	Positions *nn.Param     // [tokens, width]
	StemNorm  *nn.LayerNorm // or nil
	Encoder   *nn.Encoder
	Norm      *nn.LayerNorm
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	m, tokens := &Model{Config: c, Path: s.Path()}, c.Patches()
	variant, newStem := c.Pretrained.Variant, nn.NewConv
	if c.Pretrained.StemNorm {
		newStem, m.StemNorm = nn.NewConvProjection, variant.NewLayerNorm(s.In("stem_norm"), c.Width)
	}
	m.Stem = newStem(s.In("stem"), c.Channels, c.Width, nn.Filter{Size: c.Patch, Stride: c.Patch})
	if c.ClassToken {
		m.Class, tokens = s.Param("class", nn.Normal(0.02), 1, c.Width), tokens+1
	}
	m.Positions = s.Param("positions", nn.Normal(0.02), tokens, c.Width)
	m.Encoder = variant.NewEncoder(s.In("encoder"), c.TransformerConfig)
	m.Norm = variant.NewLayerNorm(s.In("norm"), c.Width)
	return m
}

// Forward summarises images [batch, side, side, channels] as [batch, width].
func (m *Model) Forward(images *autograd.Var) *autograd.Var {
	return images.Tape().Layer(m.Path, func() *autograd.Var {
		x := m.encode(images)
		if m.ClassToken {
			return m.Norm.Forward(x.Select(1, 0))
		}
		return m.Norm.Forward(x.Mean(1))
	})
}

// Tokens returns a vector for the class token, if there is one, and then for
// each patch, row by row: [batch, tokens, width].
func (m *Model) Tokens(images *autograd.Var) *autograd.Var {
	return images.Tape().Layer(m.Path, func() *autograd.Var { return m.Norm.Forward(m.encode(images)) })
}

func (m *Model) encode(images *autograd.Var) *autograd.Var {
	t, batch := images.Tape(), images.Dim(0)
	if p := m.Pretrained; p.Standardizes() {
		images = images.Sub(t.Input(p.Mean[:], 3)).Div(t.Input(p.Deviation[:], 3)) // and grey becomes three channels
	}
	x := m.Stem.Forward(images).Reshape(batch, -1, m.Width) // [batch, patches, width]
	if m.ClassToken {
		x = autograd.Concat(1, m.Class.On(t).Expand(batch, 1, m.Width), x)
	}
	x = x.Add(m.Positions.On(t))
	if m.StemNorm != nil {
		x = m.StemNorm.Forward(x)
	}
	return m.Encoder.Forward(x, autograd.Mask{})
}
