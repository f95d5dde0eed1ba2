// Package compose makes figures from words, by Gumbel tree search in which a
// policy proposes moves and a reward model judges the finished figures. It plays
// any task that implements [env.State].
package compose

import (
	"cmp"
	"errors"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/search"
	"github.com/gestalt/gestalt/tensor"
)

// Config is the size of a [Model], and how it searches when it is used.
type Config struct {
	Attempts int           `json:"attempts" toml:"attempts"` // games that [Model.Best] plays for each figure
	Search   Settings      `json:"search" toml:"search"`
	Revision Revision      `json:"revision,omitzero" toml:"revision"`
	Reward   clip.Config   `json:"reward" toml:"reward"`
	Policy   policy.Config `json:"policy" toml:"policy"`        // its text encoder is usually like the reward's
	Sampling Sampling      `json:"sampling,omitempty" toml:"-"` // set by the method of training
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	if c.Revision.Rounds > 0 && c.Policy.Game != GameOf(tangram.New()) {
		return errors.New("revision: only tangrams can be revised, so rounds must be 0")
	}
	return cmp.Or(nn.Within("attempts", c.Attempts, 1, 1024), nn.Section("search", c.Search), nn.Section("revision", c.Revision),
		nn.Section("reward", c.Reward), nn.Section("policy", c.Policy),
		nn.Within("policy: board: channels", c.Policy.Board.Channels, env.BoardChannels, env.BoardChannels))
}

// Settings say how hard to search for each move.
type Settings struct {
	Simulations int     `json:"simulations" toml:"simulations"`
	Considered  int     `json:"considered" toml:"considered"`   // moves that enter sequential halving
	Gumbel      float64 `json:"gumbel" toml:"gumbel"`           // scales the noise; 0 always plays the same game
	ValueScale  float64 `json:"value_scale" toml:"value_scale"` // weighs values against the prior; see [search.Config]
	Trace       bool    `json:"-" toml:"-"`                     // fills in [Game.Traces]
}

// Validate implements [nn.Config].
func (s Settings) Validate() error {
	return cmp.Or(nn.Within("simulations", s.Simulations, 1, 1<<16), nn.Within("considered", s.Considered, 1, 4096),
		nn.Within("gumbel", s.Gumbel, 0, 100), nn.Within("value_scale", s.ValueScale, 0, 100))
}

func (s Settings) search() search.Config {
	c := search.DefaultConfig()
	c.Simulations, c.Considered, c.GumbelScale, c.ValueScale = s.Simulations, s.Considered, s.Gumbel, s.ValueScale
	// Cosines have a scale of their own. Stretching them to [0, 1] at each node
	// would let the value head's noise outvote the prior.
	c.RawValues = true
	c.Trace = s.Trace
	return c
}

// GameOf returns what a policy must know of a state's task.
func GameOf(s env.State) policy.Game {
	spec := s.Spec()
	return policy.Game{Actions: spec.Actions, Shapes: spec.Shapes, Kinds: spec.Kinds}
}

// A Model is the networks. Many goroutines may use one at once.
type Model struct {
	Config Config
	Reward *clip.Model
	Policy *policy.Model
	// Editor scores revisions. It is a copy of Reward that has learned to tell them
	// from people's figures, or Reward itself in a model that was built not to revise.
	Editor *clip.Model

	backend tensor.Backend
}

// New builds a model, with its networks under the paths "reward", "policy" and "editor".
func New(s nn.Scope, c Config) *Model {
	reward := clip.New(s.In("reward"), c.Reward)
	m := &Model{c, reward, policy.New(s.In("policy"), c.Policy, c.Reward.Text), reward, s.Backend()}
	if c.Revision.Rounds > 0 {
		m.Editor = clip.New(s.In("editor"), c.Reward)
	}
	return m
}

// Load builds the model in a file of the given kind: [Tangram] or [Rect].
func Load(a *nn.Archive, b tensor.Backend, kind string) (*Model, error) {
	m, _, err := nn.Load(a, b, kind, New)
	return m, err
}
