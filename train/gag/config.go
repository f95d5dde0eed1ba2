package gag

import (
	"cmp"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// Config is every setting of [Tangram] and [Rect].
type Config struct {
	Pretrained  Sources           `toml:"pretrained"`
	Model       compose.Config    `toml:"model"`
	Contrastive ContrastiveConfig `toml:"contrastive"`
	Imitation   Updates           `toml:"imitation"` // a batch counts positions
	SelfPlay    SelfPlayConfig    `toml:"self_play"`
	Editing     EditingConfig     `toml:"editing"`
	Methods     MethodsConfig     `toml:"methods"`
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	var editing error
	if c.Model.Revision.Rounds > 0 {
		editing = nn.Section("editing", c.Editing)
	}
	return cmp.Or(nn.Section("pretrained", c.Pretrained), nn.Section("model", c.Model), nn.Section("contrastive", c.Contrastive),
		nn.Section("imitation", c.Imitation), nn.Section("self_play", c.SelfPlay), nn.Section("methods", c.Methods), editing)
}

// ClipConfig is every setting of [Clip].
type ClipConfig struct {
	Pretrained  RewardSources     `toml:"pretrained"`
	Model       clip.Config       `toml:"model"`
	Contrastive ContrastiveConfig `toml:"contrastive"`
}

// Validate implements [nn.Config].
func (c ClipConfig) Validate() error {
	return cmp.Or(nn.Section("pretrained", c.Pretrained), nn.Section("model", c.Model), nn.Section("contrastive", c.Contrastive))
}

// Updates is some steps of an optimiser.
type Updates struct {
	Steps int              `toml:"steps"`
	Batch int              `toml:"batch"`
	Adam  train.AdamConfig `toml:"adam"`
}

// Validate implements [nn.Config].
func (u Updates) Validate() error {
	return cmp.Or(nn.Within("steps", u.Steps, 0, 1<<30), nn.Within("batch", u.Batch, 1, 1<<14), nn.Section("adam", u.Adam))
}

// ContrastiveConfig sets the reward model's first training. Refinement draws its
// figures and labels in the same way.
type ContrastiveConfig struct {
	Labels      int     `toml:"labels"`       // drawn for each figure of a batch
	Parts       int     `toml:"parts"`        // lists of its parts drawn besides, if the data names them
	Jitter      float64 `toml:"jitter"`       // how far figures are stretched, sheared and turned, as a share of their size
	WordDropout float64 `toml:"word_dropout"` // the chance that a label loses one of several words
	Updates
}

// Validate implements [nn.Config].
func (c ContrastiveConfig) Validate() error {
	return cmp.Or(nn.Within("labels", c.Labels, 1, 64), nn.Within("parts", c.Parts, 0, 64), nn.Within("jitter", c.Jitter, 0, 0.4),
		nn.Within("word_dropout", c.WordDropout, 0, 1), c.Updates.Validate())
}

// SelfPlayConfig sets the loop of Algorithm 1. Games, and the steps of Policy
// and Reward, are for each round.
type SelfPlayConfig struct {
	Rounds      int     `toml:"rounds"`
	Games       int     `toml:"games"`
	Replay      int     `toml:"replay"`      // the latest games, from which both networks learn
	Imitated    float64 `toml:"imitated"`    // the share of the policy's batch that still comes from the data
	Contrastive float32 `toml:"contrastive"` // λ, the weight of equation 5 beside equation 4
	Validation  int     `toml:"validation"`  // games on development prompts, at each validation

	Search compose.Settings `toml:"search"`
	Policy Updates          `toml:"policy"`
	Reward Updates          `toml:"reward"` // for the adversarial methods
}

// Validate implements [nn.Config].
func (c SelfPlayConfig) Validate() error {
	return cmp.Or(nn.Within("rounds", c.Rounds, 0, 1<<30), nn.Within("games", c.Games, 1, 1<<14), nn.Within("replay", c.Replay, 1, 1<<20),
		nn.Within("imitated", c.Imitated, 0, 0.99), nn.Within("contrastive", c.Contrastive, 0, 1000), nn.Within("validation", c.Validation, 1, 1<<14),
		nn.Section("search", c.Search), nn.Section("policy", c.Policy), nn.Section("reward", c.Reward))
}
