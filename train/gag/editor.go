package gag

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// EditingConfig sets the training of the editor, if the model revises its figures.
// Figures, and the steps of Editor, are for each round.
type EditingConfig struct {
	Rounds      int     `toml:"rounds"`
	Figures     int     `toml:"figures"`     // from the data, each revised for one of its labels
	Effort      int     `toml:"effort"`      // rounds of revision for each
	Replay      int     `toml:"replay"`      // the latest revisions, from which the editor learns
	Contrastive float32 `toml:"contrastive"` // λ
	Editor      Updates `toml:"editor"`
}

// Validate implements [nn.Config].
func (c EditingConfig) Validate() error {
	return cmp.Or(nn.Within("rounds", c.Rounds, 1, 1<<30), nn.Within("figures", c.Figures, 1, 1<<14), nn.Within("effort", c.Effort, 1, 1<<14),
		nn.Within("replay", c.Replay, 1, 1<<20), nn.Within("contrastive", c.Contrastive, 0, 1000),
		nn.Section("editor", c.Editor))
}

// editingStage is Algorithm 1's refinement with revision for the generator. A copy
// of the reward model learns, since what it learns costs accuracy on people's figures.
func (p *player) editingStage(editor nn.Params) train.Stage {
	c, critic := p.config.Editing, *p.critic
	critic.model, critic.params = p.model.Editor, editor
	adam := train.NewAdam(editor, c.Editor.Adam)
	return train.Stage{
		Name: "editing", Steps: c.Rounds, Optimizers: []*train.Adam{adam}, Validate: critic.validate, ValidateEvery: max(1, c.Rounds/5),
		Step: func(s *train.Step) error {
			if s.Index == 0 {
				copyWeights(editor, p.critic.params)
				p.replay.games = nil
			}
			revised, err := p.revise(s)
			p.replay.add(c.Replay, revised...)
			for i := 0; i < c.Editor.Steps && err == nil; i++ {
				err = critic.refine(s, draw(p.replay.games, c.Editor.Batch, s.Rand), c.Contrastive, adam)
			}
			return err
		},
		Finish: p.sheet("editing", p.invent),
	}
}

// revise takes its drafts from the data: they are what the policy's games would recall.
func (p *player) revise(s *train.Step) ([]record, error) {
	c, examples := p.config.Editing, p.critic.task.train
	chosen, drafts := make([]int, c.Figures), make([]compose.Game, c.Figures)
	for i := range drafts {
		chosen[i] = s.Rand.IntN(len(examples))
		e := examples[chosen[i]]
		drafts[i] = compose.Game{Request: compose.Request{Prompt: e.prompt(s.Rand), Start: e.start}, Final: e.figure(s.Rand)}
	}
	seed := s.Rand.Uint64()
	records, err := train.Distribute(s, len(drafts), func(first, count int, _ *rand.Rand) (records []record, err error) {
		rng := rand.New(rand.NewPCG(seed, 0))
		for range first { // so that a draft is revised alike on any rank
			rng.Uint64()
		}
		figures, err := p.model.Revise(s.Context, drafts[first:][:count], c.Effort, rng)
		for i, f := range figures {
			actions := f.Final.(*tangram.State).BuildOrder(rand.New(rand.NewPCG(seed, uint64(1+first+i))))
			records = append(records, record{Example: chosen[first+i], Prompt: f.Prompt, Actions: actions, Score: f.Score})
		}
		return records, err
	})
	for _, r := range records {
		s.Log("score", float64(r.Score))
	}
	return records, err
}

// invent is the [performer] that does what the compose command does.
func (p *player) invent(ctx context.Context, _ []example, prompts []string, rng *rand.Rand) (figures []env.Figure, _ train.Metrics, err error) {
	for _, prompt := range prompts {
		made, err := p.model.Invent(ctx, prompt, tangram.New(), 1, rng)
		if err != nil {
			return nil, nil, err
		}
		figures = append(figures, env.FigureOf(made[0].Final))
	}
	return figures, nil, nil
}
