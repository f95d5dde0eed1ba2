package gag

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// A player trains the policy, first from the data and then against a critic.
type player struct {
	model  *compose.Model
	params nn.Params
	config Config
	critic *critic
	replay replay

	positions []policy.Position // kept for their memory
}

// A lesson is one position to learn from.
type lesson struct {
	prompt string
	state  env.State
	action int       // the move to imitate, unless there is a policy
	policy []float32 // the search's, over the legal actions
}

func (p *player) imitationStage() train.Stage {
	c := p.config.Imitation
	adam := train.NewAdam(p.params, c.Adam)
	return p.watched(train.Stage{
		Name: "imitation", Steps: c.Steps, Optimizers: []*train.Adam{adam}, ValidateEvery: max(100, c.Steps/5),
		Step: func(s *train.Step) error {
			if s.Index == 0 && p.model.Policy.Text == nil {
				p.borrowWords()
			}
			return p.learn(s, p.demonstrations(c.Batch, s.Rand), nil, adam)
		},
	})
}

// borrowWords starts the policy's text encoder from the reward model's, which
// has learned which words name like shapes.
func (p *player) borrowWords() {
	learned := p.critic.params.Under("reward.text")
	for i, param := range p.params.Under("policy.text") {
		param.Value.Backend().Copy(param.Value, learned[i].Value)
	}
}

// demonstrations draws positions on the way to figures from the data.
func (p *player) demonstrations(n int, rng *rand.Rand) []lesson {
	examples, lessons := p.critic.task.train, make([]lesson, n)
	for i := range lessons {
		e := examples[rng.IntN(len(examples))]
		actions := e.build(rng)
		move := rng.IntN(len(actions))
		lessons[i] = lesson{prompt: p.critic.label(e.prompts, rng), state: env.Play(e.start, actions[:move]), action: actions[move]}
	}
	return lessons
}

// learn takes a step toward the lessons' moves, and toward the rewards that the
// first of them led to. Demonstrations have none: people's figures all score
// well, which says nothing of how the search's will.
func (p *player) learn(s *train.Step, lessons []lesson, rewards []float32, adam *train.Adam) error {
	p.positions = slices.Grow(p.positions[:0], len(lessons))[:len(lessons)]
	prompts := make([]string, len(lessons))
	kernels.Parallel(len(lessons), func(i int) {
		prompts[i] = lessons[i].prompt
		p.model.Observe(&p.positions[i], lessons[i].state, lessons[i].state.Legal(nil))
	})
	logits, values := p.model.Policy.Forward(p.model.Policy.Prompt.Forward(s.Tape, prompts), p.positions)

	targets := make([]float32, logits.Value().Size())
	for i, l := range lessons {
		row := targets[i*logits.Dim(1):]
		if copy(row, l.policy) == 0 {
			row[slices.IndexFunc(p.positions[i].Moves, func(m policy.Move) bool { return m.Action == l.action })] = 1
		}
	}
	loss := nn.SoftCrossEntropy(logits, s.Tape.Input(targets, logits.Shape()...))
	if len(rewards) > 0 {
		miss := nn.MSE(values.Narrow(0, 0, len(rewards)), s.Tape.Input(rewards, len(rewards)))
		s.Log("value", float64(miss.Item()))
		loss = loss.Add(miss.Scale(valueWeight))
	}
	return s.Minimize("policy", loss, adam)
}

// valueWeight makes up for the small range of cosines.
const valueWeight = 10
