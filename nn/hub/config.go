package hub

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/nn"
)

// A tower is one transformer of a config.json.
type tower struct {
	Layers     int     `json:"num_hidden_layers"`
	Width      int     `json:"hidden_size"`
	Heads      int     `json:"num_attention_heads"`
	Hidden     int     `json:"intermediate_size"`
	Activation string  `json:"hidden_act"`
	Epsilon    float32 `json:"layer_norm_eps"`
	Dropout    float64 `json:"hidden_dropout_prob"`

	Tokens       int    `json:"vocab_size"`
	Positions    int    `json:"max_position_embeddings"`
	PositionKind string `json:"position_embedding_type"`
	Segments     int    `json:"type_vocab_size"`
	Decoder      bool   `json:"is_decoder"`

	Side     int `json:"image_size"`
	Patch    int `json:"patch_size"`
	Channels int `json:"num_channels"`
}

// pixels is the part of preprocessor_config.json that follows resizing.
type pixels struct {
	Standardize bool       `json:"do_normalize"`
	Mean        [3]float32 `json:"image_mean"`
	Deviation   [3]float32 `json:"image_std"`
}

// A file may leave out whatever equals transformers' defaults, which are these.
var (
	bertDefaults       = tower{Layers: 12, Width: 768, Heads: 12, Hidden: 3072, Activation: "gelu", Epsilon: 1e-12, Dropout: 0.1, Tokens: 30522, Positions: 512, Segments: 2}
	vitDefaults        = tower{Layers: 12, Width: 768, Heads: 12, Hidden: 3072, Activation: "gelu", Epsilon: 1e-12, Side: 224, Patch: 16, Channels: 3}
	clipTextDefaults   = tower{Layers: 12, Width: 512, Heads: 8, Hidden: 2048, Activation: "quick_gelu", Epsilon: 1e-5, Tokens: 49408, Positions: 77}
	clipVisionDefaults = tower{Layers: 12, Width: 768, Heads: 12, Hidden: 3072, Activation: "quick_gelu", Epsilon: 1e-5, Side: 224, Patch: 32, Channels: 3}

	vitPixels  = pixels{true, [3]float32{0.5, 0.5, 0.5}, [3]float32{0.5, 0.5, 0.5}}
	clipPixels = pixels{true, [3]float32{0.48145466, 0.4578275, 0.40821073}, [3]float32{0.26862954, 0.26130258, 0.27577711}}
)

// stack refuses a transformer that would load, but compute something else.
func (c *checkpoint) stack(t tower) (stack nn.TransformerConfig, variant nn.Variant, err error) {
	if t.Activation != "gelu" && t.Activation != "quick_gelu" {
		err = fmt.Errorf("%s: hidden_act is %q, want gelu or quick_gelu", c.name, t.Activation)
	} else if cmp.Or(t.PositionKind, "absolute") != "absolute" {
		err = fmt.Errorf("%s: position_embedding_type is %q, want absolute", c.name, t.PositionKind)
	}
	c.numbers += t.Layers * t.Width * (4*t.Width + 2*t.Hidden)
	stack = nn.TransformerConfig{Layers: t.Layers, Width: t.Width, Heads: t.Heads, Hidden: t.Hidden, Dropout: t.Dropout}
	return stack, nn.Variant{QuickGELU: t.Activation == "quick_gelu", Epsilon: t.Epsilon}, err
}
