package nn

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// TransformerConfig is the size of a stack of blocks.
type TransformerConfig struct {
	Layers  int     `json:"layers" toml:"layers"`
	Width   int     `json:"width" toml:"width"`
	Heads   int     `json:"heads" toml:"heads"`
	Hidden  int     `json:"hidden" toml:"hidden"`   // of the feed-forward layers
	Dropout float64 `json:"dropout" toml:"dropout"` // on what each sublayer adds
}

// Validate implements [Config].
func (c TransformerConfig) Validate() error {
	err := cmp.Or(Within("layers", c.Layers, 0, 256), Within("width", c.Width, 1, 8192), Within("heads", c.Heads, 1, 256),
		Within("hidden", c.Hidden, 1, 32768), Within("dropout", c.Dropout, 0, 0.95))
	if err == nil && c.Width%c.Heads != 0 {
		return fmt.Errorf("width %d does not divide into %d heads", c.Width, c.Heads)
	}
	return err
}

// FeedForward is two linear layers with an activation between them.
type FeedForward struct {
	Path     string
	Up, Down *Linear
	Between  Module // an activation that Up cannot apply itself, or nil
}

// NewFeedForward returns one that maps width to hidden and back.
func NewFeedForward(s Scope, width, hidden int, activation tensor.Unary) *FeedForward {
	return &FeedForward{Path: s.path, Up: NewLinear(s.In("up"), width, hidden).Then(activation), Down: NewLinear(s.In("down"), hidden, width)}
}

// Forward implements [Module].
func (f *FeedForward) Forward(x *autograd.Var) *autograd.Var { return f.AddTo(nil, x) }

// AddTo is Forward plus a residual, which may be nil.
func (f *FeedForward) AddTo(residual, x *autograd.Var) *autograd.Var {
	return x.Tape().Layer(f.Path, func() *autograd.Var {
		hidden := f.Up.Forward(x)
		if f.Between != nil {
			hidden = f.Between.Forward(hidden)
		}
		return f.Down.AddTo(residual, hidden)
	})
}

// A Block is one pre-norm transformer layer. Each sublayer reads a normalised
// copy of x and adds to x: self-attention, attention to a memory (only in a
// decoder), and a feed-forward network.
type Block struct {
	Path                         string
	AttnNorm, CrossNorm, MLPNorm *LayerNorm
	Attn, Cross                  *Attention
	MLP                          *FeedForward
	Dropout                      float64
	PostNorm                     bool // normalise each sum instead, as BERT does
}

func newBlocks(s Scope, c TransformerConfig, activation tensor.Unary, cross bool) (blocks []*Block) {
	for i := range c.Layers {
		s := s.At("blocks", i)
		b := &Block{Path: s.path, Dropout: c.Dropout}
		b.AttnNorm, b.Attn = NewLayerNorm(s.In("attn_norm"), c.Width), NewAttention(s.In("attn"), c.Width, c.Heads)
		if cross {
			b.CrossNorm, b.Cross = NewLayerNorm(s.In("cross_norm"), c.Width), NewAttention(s.In("cross"), c.Width, c.Heads)
		}
		b.MLPNorm, b.MLP = NewLayerNorm(s.In("mlp_norm"), c.Width), NewFeedForward(s.In("mlp"), c.Width, c.Hidden, activation)
		blocks = append(blocks, b)
	}
	return blocks
}

func (b *Block) forward(x, memory *autograd.Var, mask, memoryMask autograd.Mask, cache blockCache) *autograd.Var {
	return x.Tape().Layer(b.Path, func() *autograd.Var {
		x := b.sublayer(x, b.AttnNorm, func(residual, h *autograd.Var) *autograd.Var {
			return b.Attn.addTo(residual, h, h, mask, cache.self)
		})
		if b.Cross != nil {
			x = b.sublayer(x, b.CrossNorm, func(residual, h *autograd.Var) *autograd.Var {
				return b.Cross.addTo(residual, h, memory, memoryMask, cache.cross)
			})
		}
		return b.sublayer(x, b.MLPNorm, b.MLP.AddTo)
	})
}

// sublayer returns x + dropout(f(norm(x))), or post-norm, norm(x + dropout(f(x))).
func (b *Block) sublayer(x *autograd.Var, norm *LayerNorm, addTo func(residual, h *autograd.Var) *autograd.Var) *autograd.Var {
	add := func(h *autograd.Var) *autograd.Var {
		if b.Dropout == 0 || x.Tape().Mode() != autograd.Train {
			return addTo(x, h) // f does the adding, for free
		}
		return x.Add(addTo(nil, h).Dropout(b.Dropout))
	}
	if b.PostNorm {
		return norm.Forward(add(x))
	}
	return add(norm.Forward(x))
}

func runBlocks(path string, blocks []*Block, x *autograd.Var, run func(i int, x *autograd.Var) *autograd.Var) *autograd.Var {
	return x.Tape().Layer(path, func() *autograd.Var {
		for i := range blocks {
			x = run(i, x)
		}
		return x
	})
}

// An Encoder is a stack of blocks. Its output is not normalised.
type Encoder struct {
	Path   string
	Blocks []*Block
}

// NewEncoder returns one whose feed-forward layers use the given activation.
func NewEncoder(s Scope, c TransformerConfig, activation tensor.Unary) *Encoder {
	return &Encoder{s.path, newBlocks(s, c, activation, false)}
}

// Forward maps [batch, length, width] to the same shape.
func (e *Encoder) Forward(x *autograd.Var, mask autograd.Mask) *autograd.Var {
	return runBlocks(e.Path, e.Blocks, x, func(i int, x *autograd.Var) *autograd.Var {
		return e.Blocks[i].forward(x, nil, mask, autograd.Mask{}, blockCache{})
	})
}

// A Decoder is a stack of blocks that also attend to a memory. Its output is not normalised.
type Decoder struct {
	Path   string
	Blocks []*Block
}

// NewDecoder returns one whose feed-forward layers use the given activation.
func NewDecoder(s Scope, c TransformerConfig, activation tensor.Unary) *Decoder {
	return &Decoder{s.path, newBlocks(s, c, activation, true)}
}

// Forward maps x [batch, length, width] to the same shape, given memory [batch, keys, width].
func (d *Decoder) Forward(x, memory *autograd.Var, mask, memoryMask autograd.Mask) *autograd.Var {
	return runBlocks(d.Path, d.Blocks, x, func(i int, x *autograd.Var) *autograd.Var {
		return d.Blocks[i].forward(x, memory, mask, memoryMask, blockCache{})
	})
}
