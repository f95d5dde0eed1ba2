// Package ablation has the six baselines of the UCGS paper, each a [Backbone]
// that turns a panel into a few vectors, which the paper calls patches, and a
// predictor of the missing panel's patches from those of the others.
//
// Unlike UCGS-T they have no concepts, and predict all of a panel's patches at
// once, as the mean of a Gaussian of unit variance.
package ablation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
)

// Kind marks the model files that hold a [Model].
const Kind = "ablation"

// The parts that a [Config] can name. Any predictor goes with any backbone.
var (
	Predictors = []string{"tf", "anp"}
	Backbones  = []string{"mono", "slots", "patch"}
)

// Config is the parts and size of a [Model].
type Config struct {
	Predictor string `json:"predictor" toml:"-"`
	Backbone  string `json:"backbone" toml:"-"`

	Positions   int                  `json:"positions" toml:"positions"`   // the most panels in a puzzle
	MonoWidth   int                  `json:"mono_width" toml:"mono_width"` // of the monolithic backbone's one vector
	Slots       int                  `json:"slots" toml:"slots"`           // of the object-centric backbone
	SlotWidth   int                  `json:"slot_width" toml:"slot_width"`
	Transformer nn.TransformerConfig `json:"transformer" toml:"transformer"` // of the predictor
	Tokenizer   vqvae.Config         `json:"tokenizer" toml:"tokenizer"`     // whose convolutions every backbone has
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	if !slices.Contains(Predictors, c.Predictor) || !slices.Contains(Backbones, c.Backbone) {
		return fmt.Errorf("predictor %q and backbone %q are not one of %v and one of %v", c.Predictor, c.Backbone, Predictors, Backbones)
	}
	return cmp.Or(nn.Within("positions", c.Positions, 2, 256), nn.Within("mono_width", c.MonoWidth, 1, 8192),
		nn.Within("slots", c.Slots, 1, 256), nn.Within("slot_width", c.SlotWidth, 1, 8192), nn.Section("transformer", c.Transformer),
		nn.Section("tokenizer", c.Tokenizer), nn.Within("tokenizer channels", c.Tokenizer.Channels, 1, 1))
}

// Patches returns how many vectors the backbone makes of a panel, and their width.
func (c Config) Patches() (count, width int) {
	switch c.Backbone {
	case "mono":
		return 1, c.MonoWidth
	case "slots":
		return c.Slots, c.SlotWidth
	}
	return c.Tokenizer.Tokens(), c.Tokenizer.Quantizer.Width
}

// A regression asks for a function's values at some places, given those at others.
type regression struct {
	where, what *autograd.Var // the context: [puzzles, shown, model width] and [puzzles, shown, patch width]
	asked       *autograd.Var // [puzzles, patches, model width]
	truth       *autograd.Var // [puzzles, patches, patch width] in training, and otherwise nil
}

// A predictor returns the patches that it expects, [puzzles, patches, patch width].
// Given the truth it may add a penalty, in nats for each puzzle; otherwise that is nil.
type predictor interface {
	predict(regression) (patches, penalty *autograd.Var)
}

// Model is a predictor with its backbone, which is trained first and then left alone.
type Model struct {
	Config
	Vision Backbone

	panelPositions *nn.Embedding
	patchPositions *nn.Param // [patches, width]
	predictor      predictor
}

// New builds a model.
func New(s nn.Scope, c Config) *Model {
	count, width := c.Patches()
	m := &Model{
		Config:         c,
		Vision:         newBackbone(s.In(ucgs.TokenizerPath), c),
		panelPositions: nn.NewEmbedding(s.In("panel_positions"), c.Positions, c.Transformer.Width, 1),
		patchPositions: s.Param("patch_positions", nn.Normal(1), count, c.Transformer.Width),
	}
	if s := s.In("predictor"); c.Predictor == "anp" {
		m.predictor = newNeuralProcess(s, c.Transformer, width)
	} else {
		m.predictor = newTransformer(s, c.Transformer, width)
	}
	return m
}

// Predict maps context [puzzles, panels, patches, width], the position of each of
// those panels, and each puzzle's missing position to [puzzles, patches, width].
// A neural process draws its function if the tape has a Rand, and else takes the likeliest.
func (m *Model) Predict(context *autograd.Var, positions, missing []int) *autograd.Var {
	patches, _ := m.predictor.predict(m.pose(context, positions, missing))
	return patches
}

func (m *Model) pose(context *autograd.Var, positions, missing []int) regression {
	t, puzzles := context.Tape(), context.Dim(0)
	place := func(positions []int) *autograd.Var {
		panels := m.panelPositions.Forward(t, t.Indices(positions, len(positions), 1))
		return panels.Add(m.patchPositions.On(t)).Reshape(puzzles, -1, m.Transformer.Width)
	}
	return regression{where: place(positions), what: context.Reshape(puzzles, -1, context.Dim(-1)), asked: place(missing)}
}

// LogLikelihood is log p(patches | predicted) up to a constant, as [panels], for
// patches [panels, count, width] and a prediction that broadcasts to them.
func LogLikelihood(predicted, patches *autograd.Var) *autograd.Var {
	return patches.Sub(predicted).Square().Sum(1, 2).Scale(-0.5)
}

// Loss answers questions about panels [panels, patches, width]. It is the negative
// log-likelihood, or for a neural process its variational bound, for each number predicted.
func (m *Model) Loss(panels *autograd.Var, q ucgs.Questions) *autograd.Var {
	r := m.pose(q.Context(panels), q.Positions, q.Missing)
	r.truth = panels.Gather(panels.Tape().Indices(q.Targets, len(q.Targets)))
	predicted, penalty := m.predictor.predict(r)
	loss := LogLikelihood(predicted, r.truth).Neg()
	if penalty != nil {
		loss = loss.Add(penalty)
	}
	return loss.Mean().Scale(1 / float32(panels.Dim(1)*panels.Dim(2)))
}
