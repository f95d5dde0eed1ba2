package gag

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// A method is a row of the paper's Tables 1 and 3: a way to go on from the
// pretraining that they share, and a way to sample.
type method struct {
	name     string
	stage    func(*player) train.Stage // nil for none
	sampling compose.Sampling

	ppo         bool // self-play updates the policy by PPO, and not toward the search's targets
	adversarial bool // self-play refines the reward model
	scratch     bool // the reward model owes nothing to a pretrained one
	revises     bool // the model may go beyond the paper, and revise its games' figures
	diffuses    bool // the run makes a diffusion model, and not a composer
}

var methods = []method{
	{name: "gag", stage: (*player).selfPlayStage, adversarial: true, revises: true},
	{name: "gag-ppo", stage: (*player).selfPlayStage, adversarial: true, ppo: true},
	{name: "gag-scratch", stage: (*player).selfPlayStage, adversarial: true, scratch: true},
	{name: "muzero", stage: (*player).selfPlayStage},
	{name: "ppo", stage: (*player).selfPlayStage, sampling: compose.ByPolicy, ppo: true},
	{name: "ppo-adversarial", stage: (*player).selfPlayStage, sampling: compose.ByPolicy, ppo: true, adversarial: true},
	{name: "autoregressive", stage: (*player).unmaskedStage, sampling: compose.ByUnmasked},
	{name: "diffusion", stage: (*player).diffusionStage, diffuses: true},
	{name: "pretrain", sampling: compose.ByPolicy},
}

func chooseMethod(o train.Options) (method, error) {
	var names []string
	for _, m := range methods {
		names = append(names, m.name)
	}
	name, err := o.ChooseMethod(names...)
	if err != nil {
		return method{}, err
	}
	return methods[slices.Index(names, name)], nil
}

// MethodsConfig gives the methods one start and one budget, and sets those that do not search.
type MethodsConfig struct {
	From    string  `toml:"from"`    // a run or model whose weights and sizes stand in for pretraining
	Minutes float64 `toml:"minutes"` // for the method's own stage, in place of its steps or rounds

	PPO            PPOConfig       `toml:"ppo"`
	Autoregressive Updates         `toml:"autoregressive"`
	Diffusion      DiffusionConfig `toml:"diffusion"`
}

// Validate implements [nn.Config].
func (c MethodsConfig) Validate() error {
	return cmp.Or(nn.Within("minutes", c.Minutes, 0, 1e6), nn.Section("ppo", c.PPO),
		nn.Section("autoregressive", c.Autoregressive), nn.Section("diffusion", c.Diffusion))
}

// adapt changes the settings in which the method differs from the usual one.
func (m method) adapt(c *Config) {
	c.Model.Sampling = m.sampling
	if !m.revises {
		c.Model.Revision = compose.Revision{}
	}
	if m.scratch {
		c.Pretrained.RewardSources = RewardSources{}
	}
	if m.ppo && m.sampling == compose.ByPolicy {
		c.SelfPlay.Games, c.SelfPlay.Policy.Adam.Rate = c.Methods.PPO.Games, c.Methods.PPO.Rate
	}
}

// stages lists what is left of pretraining, and then the method's own stage.
func (p *player) stages(h heritage) (stages []train.Stage, err error) {
	c := p.config.Methods
	if c.From == "" || p.method.scratch {
		stages = append(stages, p.critic.contrastiveStage(), p.critic.vocabularyStage(h.teacher))
	}
	if c.From == "" && !p.method.diffuses {
		stages = append(stages, p.imitationStage())
	}
	if p.method.stage != nil {
		return append(stages, p.budget.limit(p.method.stage(p))), nil
	} else if c.From != "" || c.Minutes > 0 {
		return nil, errors.New("methods.from and methods.minutes are for the methods that follow pretraining")
	}
	return stages, nil
}
