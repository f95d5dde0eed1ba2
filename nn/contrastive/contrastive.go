// Package contrastive is the embedded solver: a model of how predictable one
// panel of a puzzle is from the others.
//
// Like UCGS-T, it splits each panel into concepts, and one shared network predicts
// each concept of the missing panel from the same concept in the rest. Unlike
// UCGS-T, it scores concepts and not pixels, and learns to rank the answer above
// near misses. So it may ignore what no rule governs, such as rotation.
//
//	panels ─ Encoder → concepts ─ Predictor → Prediction ─ Sample → concepts ─ Decoder → panel
//	panels ─ Protractor → angles ───────────────────────────────────────────────────┘
package contrastive

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// Kind marks the model files that hold a [Model].
const Kind = "contrastive"

// Config is the size of a [Model].
type Config struct {
	Side         int `json:"side" toml:"side"`         // of the square panel, in pixels
	Channels     int `json:"channels" toml:"channels"` // of the first convolution; the next two each double it
	Embedding    int `json:"embedding" toml:"embedding"`
	Concepts     int `json:"concepts" toml:"concepts"`
	ConceptWidth int `json:"concept_width" toml:"concept_width"`
	RuleWidth    int `json:"rule_width" toml:"rule_width"`
	RuleBlocks   int `json:"rule_blocks" toml:"rule_blocks"`
	Guesses      int `json:"guesses" toml:"guesses"` // at each concept of the missing panel
	// CellConcepts is how many of the concepts each cell supplies alone, all cells by the same
	// weights. Without labels, the others blend the two components of a panel.
	CellConcepts int `json:"cell_concepts,omitempty" toml:"cell_concepts"`
	// Standardize gives each value of a concept zero mean and unit variance before its
	// tanh. Without labels, nothing else keeps all panels from getting the same concepts.
	Standardize bool `json:"standardize" toml:"standardize"`
	// AngleChannels is Channels for the [Protractor]. With none, shapes are drawn upright.
	AngleChannels int `json:"angle_channels,omitempty" toml:"angle_channels"`
	// PatchLayers counts the decoder's hidden layers within a patch, which sharpen its edges.
	PatchLayers int `json:"patch_layers,omitempty" toml:"patch_layers"`

	// What training leaves on record.
	Tasks []string `json:"tasks" toml:"-"`           // the kinds of puzzle that the weights have seen
	Names []string `json:"names,omitempty" toml:"-"` // of the concepts, if labels taught them
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	err := cmp.Or(nn.Within("side", c.Side, patches, 512), nn.Within("channels", c.Channels, 1, 256),
		nn.Within("embedding", c.Embedding, 1, 4096), nn.Within("concepts", c.Concepts, 1, 256),
		nn.Within("concept_width", c.ConceptWidth, 1, 256), nn.Within("rule_width", c.RuleWidth, 2, 4096),
		nn.Within("rule_blocks", c.RuleBlocks, 0, 64), nn.Within("guesses", c.Guesses, 1, 64),
		nn.Within("cell_concepts", c.CellConcepts, 0, (c.Concepts-1)/Cells),
		nn.Within("angle_channels", c.AngleChannels, 0, 256), nn.Within("patch_layers", c.PatchLayers, 0, 8))
	if err == nil && c.Side%patches != 0 {
		return fmt.Errorf("side %d is not a multiple of %d", c.Side, patches)
	}
	return err
}

// Model is the parts, whose weights lie under "encoder", "predictor", "decoder" and "protractor".
type Model struct {
	Config
	Encoder    *Encoder
	Predictor  *Predictor
	Decoder    *Decoder
	Protractor *Protractor // nil if the model draws shapes upright
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	return &Model{c, newEncoder(s.In("encoder"), c), newPredictor(s.In("predictor"), c), newDecoder(s.In("decoder"), c),
		newProtractor(s.In("protractor"), c)}
}

// A block is a pre-norm residual feed-forward layer.
type block struct {
	norm *nn.LayerNorm
	mlp  *nn.FeedForward
}

// newBlocks returns count blocks, followed by a layer norm.
func newBlocks(s nn.Scope, count, width int) (layers nn.Sequence) {
	for i := range count {
		s := s.At("blocks", i)
		layers = append(layers, block{nn.NewLayerNorm(s.In("norm"), width), nn.NewFeedForward(s.In("mlp"), width, width, tensor.ReLU)})
	}
	return append(layers, nn.NewLayerNorm(s.In("norm"), width))
}

func (b block) Forward(x *autograd.Var) *autograd.Var { return b.mlp.AddTo(x, b.norm.Forward(x)) }
