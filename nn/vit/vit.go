// Package vit is the Vision Transformer (Dosovitskiy et al., 2021): an image is
// cut into patches, and the patches are read like the words of a sentence.
package vit

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// Config is the size of a [Model].
type Config struct {
	Side       int  `json:"side" toml:"side"` // of the square image, in pixels
	Channels   int  `json:"channels" toml:"channels"`
	Patch      int  `json:"patch" toml:"patch"`             // side of a patch
	ClassToken bool `json:"class_token" toml:"class_token"` // summarise by an extra token, not by the mean
	nn.TransformerConfig
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	err := cmp.Or(nn.Within("side", c.Side, 1, 1024), nn.Within("channels", c.Channels, 1, 256),
		nn.Within("patch", c.Patch, 1, c.Side), c.TransformerConfig.Validate())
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
	Class     *nn.Param // [1, width], or nil
	Positions *nn.Param // [tokens, width]
	Encoder   *nn.Encoder
	Norm      *nn.LayerNorm
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	m, tokens := &Model{Config: c, Path: s.Path()}, c.Patches()
	m.Stem = nn.NewConv(s.In("stem"), c.Channels, c.Width, nn.Filter{Size: c.Patch, Stride: c.Patch})
	if c.ClassToken {
		m.Class, tokens = s.Param("class", nn.Normal(0.02), 1, c.Width), tokens+1
	}
	m.Positions = s.Param("positions", nn.Normal(0.02), tokens, c.Width)
	m.Encoder = nn.NewEncoder(s.In("encoder"), c.TransformerConfig, tensor.GELU)
	m.Norm = nn.NewLayerNorm(s.In("norm"), c.Width)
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
	x := m.Stem.Forward(images).Reshape(batch, -1, m.Width) // [batch, patches, width]
	if m.ClassToken {
		x = autograd.Concat(1, m.Class.On(t).Expand(batch, 1, m.Width), x)
	}
	return m.Encoder.Forward(x.Add(m.Positions.On(t)), autograd.Mask{})
}
