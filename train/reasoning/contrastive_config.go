package reasoning

import (
	"cmp"
	"fmt"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/train"
)

type contrastiveConfig struct {
	Sharpness      float32 `toml:"sharpness"`       // scales the scores in the loss of choice
	SurpriseWeight float32 `toml:"surprise_weight"` // against 1 for choice
	LabelWeight    float32 `toml:"label_weight"`    // likewise, in the solver stage
	Garble         float64 `toml:"garble"`          // the chance that a concept of a context is swapped for another panel's

	ValidateEvery int `toml:"validate_every"` // steps of the solver stage; 0 for only at its end
	Validation    int `toml:"validation"`     // problems from each source, at most

	Model contrastive.Config `toml:"model"`

	// The first two stages need labels, so a run without them has only the last two.
	Perception phase `toml:"perception,omitempty"`
	Rules      phase `toml:"rules,omitempty"`
	Solver     phase `toml:"solver"`
	Drawing    phase `toml:"drawing"`

	labelled bool
}

// A phase is the length, data and pace of one stage.
type phase struct {
	Steps int              `toml:"steps"`
	Batch int              `toml:"batch"` // panels for perception and drawing, and otherwise problems
	Mix   mix              `toml:"mix"`
	Adam  train.AdamConfig `toml:"adam"`
}

// Validate implements [nn.Config].
func (p phase) Validate() error {
	return cmp.Or(nn.Within("steps", p.Steps, 1, 1e9), nn.Within("batch", p.Batch, 1, 4096), nn.Section("mix", p.Mix), nn.Section("adam", p.Adam))
}

// Validate implements [nn.Config].
func (c contrastiveConfig) Validate() error {
	err := cmp.Or(nn.Within("sharpness", c.Sharpness, 0, 1000), nn.Within("surprise_weight", c.SurpriseWeight, 0, 1000),
		nn.Within("label_weight", c.LabelWeight, 0, 1000), nn.Within("garble", c.Garble, 0, 1),
		nn.Within("validate_every", c.ValidateEvery, 0, 1e9), nn.Within("validation", c.Validation, 1, 1e6),
		nn.Section("model", c.Model), nn.Section("solver", c.Solver), nn.Section("drawing", c.Drawing))
	switch {
	case err != nil:
		return err
	case !c.labelled && (c.Perception != phase{} || c.Rules != phase{}):
		return fmt.Errorf("the stages perception and rules need labels, which the method %s has not", NoAttributes)
	case !c.labelled && c.Model.AngleChannels > 0:
		return fmt.Errorf("model: angle_channels need labels, which the method %s has not", NoAttributes)
	case !c.labelled:
		return nil
	case max(c.Perception.Mix.Shrunk, c.Rules.Mix.Shrunk, c.Solver.Mix.Shrunk, c.Drawing.Mix.Shrunk) > 0:
		return fmt.Errorf("shrunk panels have no labels; use the method %s", NoAttributes)
	case c.Model.Concepts != numTraits || c.Model.ConceptWidth != traitWidth:
		return fmt.Errorf("model: the labels need %d concepts of width %d; for others, use the method %s", numTraits, traitWidth, NoAttributes)
	}
	return cmp.Or(nn.Section("perception", c.Perception), nn.Section("rules", c.Rules))
}

func configureContrastive(o train.Options, method string) (contrastiveConfig, error) {
	if method == NoAttributes {
		return train.Configure(o, unlabelledPresets)
	}
	return train.Configure(o, contrastivePresets)
}

var (
	matricesOnly = mix{NearMisses: 1}
	panelMix     = mix{RAVEN: 15, PGM: 8, Odd: 3, SVRT: 6}
	traitMix     = mix{RAVEN: 7, PGM: 5, VAP: 3, Odd: 1}
	problemMix   = mix{NearMisses: 7, PGM: 3, VAP: 2, Odd: 2, SVRT: 8}
	drawingMix   = mix{RAVEN: 27, PGM: 4, Odd: 1}
)

func labelled(model contrastive.Config, validateEvery, validation int, perception, rules, solver, drawing phase) contrastiveConfig {
	model.Concepts, model.ConceptWidth, model.Names = numTraits, traitWidth, traitNames
	return contrastiveConfig{Sharpness: 0.25, SurpriseWeight: 0.2, LabelWeight: 1, Garble: 0.015, ValidateEvery: validateEvery, Validation: validation,
		Model: model, Perception: perception, Rules: rules, Solver: solver, Drawing: drawing, labelled: true}
}

var contrastivePresets = map[string]contrastiveConfig{
	"tiny": labelled(contrastive.Config{Side: 48, Channels: 16, Embedding: 128, RuleWidth: 48, RuleBlocks: 1, Guesses: 2, AngleChannels: 4}, 0, 70,
		phase{400, 48, panelMix, annealed(4e-3)}, phase{200, 16, traitMix, annealed(4e-3)},
		phase{30, 12, problemMix, annealed(5e-4)}, phase{200, 16, drawingMix, annealed(4e-3)}),
	"default": labelled(contrastive.Config{Side: 80, Channels: 32, Embedding: 256, RuleWidth: 160, RuleBlocks: 2, Guesses: 4, AngleChannels: 16, PatchLayers: 1}, 3250, 1000,
		phase{56_000, 128, panelMix, annealed(3e-3)}, phase{20_000, 48, traitMix, annealed(2e-3)},
		phase{6500, 22, problemMix, annealed(6e-4)}, phase{64_000, 64, drawingMix, annealed(2.5e-3)}),
	// The paper has no such model. This is one for the hardware that its own needs.
	"paper": labelled(contrastive.Config{Side: 160, Channels: 64, Embedding: 512, RuleWidth: 384, RuleBlocks: 4, Guesses: 8, AngleChannels: 32, PatchLayers: 1}, 5000, 7000,
		phase{100_000, 512, panelMix, annealed(2e-3)}, phase{100_000, 256, traitMix, annealed(1e-3)},
		phase{30_000, 96, problemMix, annealed(3e-4)}, phase{50_000, 256, drawingMix, annealed(1e-3)}),
}

func unlabelled(model contrastive.Config, validateEvery, validation int, solver, drawing phase) contrastiveConfig {
	model.Standardize = true
	return contrastiveConfig{Sharpness: 0.25, SurpriseWeight: 0.005, Garble: 0.015, ValidateEvery: validateEvery, Validation: validation,
		Model: model, Solver: solver, Drawing: drawing}
}

var unlabelledPresets = map[string]contrastiveConfig{
	"tiny": unlabelled(contrastive.Config{Side: 48, Channels: 16, Embedding: 128, Concepts: 8, ConceptWidth: 4, RuleWidth: 48, RuleBlocks: 1, Guesses: 2}, 0, 140,
		phase{400, 16, matricesOnly, annealed(2e-3)}, phase{200, 16, matricesOnly, annealed(4e-3)}),
	"default": unlabelled(contrastive.Config{Side: 80, Channels: 16, Embedding: 256, Concepts: 39, CellConcepts: 3, ConceptWidth: 3, RuleWidth: 64, RuleBlocks: 1, Guesses: 2}, 10_000, 700,
		phase{110_000, 12, mix{NearMisses: 1, Shrunk: 0.5}, annealed(2e-3)}, phase{10_000, 64, matricesOnly, annealed(2e-3)}),
	"paper": unlabelled(contrastive.Config{Side: 160, Channels: 64, Embedding: 512, Concepts: 32, ConceptWidth: 8, RuleWidth: 192, RuleBlocks: 2, Guesses: 8}, 5000, 7000,
		phase{200_000, 128, matricesOnly, annealed(1e-3)}, phase{50_000, 256, matricesOnly, annealed(1e-3)}),
}
