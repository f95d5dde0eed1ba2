package gag

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/diffusion"
	"github.com/gestalt/gestalt/train"
)

// DiffusionConfig sets the method "diffusion".
type DiffusionConfig struct {
	Model diffusion.Config `toml:"model"`
	Updates
}

// Validate implements [nn.Config].
func (c DiffusionConfig) Validate() error {
	return cmp.Or(c.Model.ValidateSizes(), c.Updates.Validate())
}

// A diffuser is the diffusion model that a run makes in place of a composer.
type diffuser struct {
	*diffusion.Model
	params nn.Params
}

// newDiffuser builds a model with a text encoder like the reward model's.
func newDiffuser(c diffusion.Config, from *critic) (*diffuser, error) {
	var figures []env.State
	rng := from.options.Rand("survey", 0)
	// A small dataset is drawn from many times, so that its mirror images come up.
	for _, e := range draw(from.task.train, max(256, len(from.task.train)), rng) {
		figures = append(figures, e.figure(rng))
	}
	c.Text, c.Pieces = from.model.Text, diffusion.Survey(figures, from.task.turns)
	if err := train.Afford(diffusion.New, c); err != nil {
		return nil, err
	}
	root := from.options.NewScope()
	model := diffusion.New(root, c)
	if c.Text.Pretrained != nil {
		freeze(root.In("text"))
	}
	return &diffuser{model, root.Params()}, nil
}

func (p *player) diffusionStage() train.Stage {
	c, d := p.config.Methods.Diffusion, p.diffuser
	adam := train.NewAdam(d.params, c.Adam)
	return p.watched(train.Stage{
		Name: "diffusion", Steps: c.Steps, Optimizers: []*train.Adam{adam}, ValidateEvery: max(100, c.Steps/5),
		Step: func(s *train.Step) error {
			if s.Index == 0 && p.budget.spent == 0 {
				p.critic.lendWords(d.params.Under("text"))
			}
			prompts, drafts := make([]string, c.Batch), make([]diffusion.Draft, c.Batch)
			for i, e := range draw(p.critic.task.train, c.Batch, s.Rand) {
				prompts[i], drafts[i] = p.critic.label(e.prompts, s.Rand), d.Pieces.Draft(e.figure(s.Rand))
			}
			return s.Minimize("noise", d.Loss(s.Tape, prompts, drafts, s.Rand), adam)
		},
	}, d.perform)
}

// perform is a [performer], at the paper's usual guidance.
func (d *diffuser) perform(ctx context.Context, examples []example, prompts []string, rng *rand.Rand) ([]env.Figure, train.Metrics, error) {
	requests := make([]diffusion.Request, len(examples))
	for i, e := range examples {
		if requests[i] = (diffusion.Request{Prompt: prompts[i], Start: e.start}); e.problem != nil {
			requests[i].Region = e.problem.OnCanvas()
		}
	}
	figures, err := d.Sample(ctx, requests, 1, rng)
	return figures, train.Metrics{}, err
}
