package gag

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/autograd"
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

	method   method
	budget   budget
	diffuser *diffuser // or nil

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
				p.critic.lendWords(p.params.Under("policy.text"))
			}
			return p.learn(s, p.demonstrations(c.Batch, s.Rand), nil, adam)
		},
	}, p.perform)
}

// lendWords starts a text encoder from the reward model's, which has learned
// which words name like shapes.
func (c *critic) lendWords(encoder nn.Params) {
	copyWeights(encoder, c.params.Under("reward.text"))
}

// copyWeights starts a network from another of the same build.
func copyWeights(to, from nn.Params) {
	for i, param := range to {
		param.Value.Backend().Copy(param.Value, from[i].Value)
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

// consider runs the policy on the lessons' positions. If they are one rank's
// share of a batch, the values are still those of the whole.
func (p *player) consider(s *train.Step, lessons []lesson) (logits, values *autograd.Var) {
	p.positions = slices.Grow(p.positions[:0], len(lessons))[:len(lessons)]
	prompts := make([]string, len(lessons))
	kernels.Parallel(len(lessons), func(i int) {
		prompts[i] = lessons[i].prompt
		p.model.Observe(&p.positions[i], lessons[i].state, lessons[i].state.Legal(nil))
	})
	logits, values = p.model.Policy.Forward(p.model.Policy.Prompt.Forward(s.Tape, prompts), p.positions)
	return logits, s.Tape.Share().Join(values)
}

// moveIndex finds an action among the logits of the i-th position last considered.
func (p *player) moveIndex(i, action int) int {
	return slices.IndexFunc(p.positions[i].Moves, func(m policy.Move) bool { return m.Action == action })
}

// learn takes a step toward the lessons' moves, and toward the rewards that the
// first of them led to. Demonstrations have none: people's figures all score
// well, which says nothing of how the search's will.
func (p *player) learn(s *train.Step, lessons []lesson, rewards []float32, adam *train.Adam) error {
	var logits, values *autograd.Var
	loss := s.Tape.MeanInShares(len(lessons), func(first, count int) *autograd.Var {
		logits, values = p.consider(s, lessons[first:][:count])
		targets := make([]float32, logits.Value().Size())
		for i, l := range lessons[first:][:count] {
			row := targets[i*logits.Dim(1):]
			if copy(row, l.policy) == 0 {
				row[p.moveIndex(i, l.action)] = 1
			}
		}
		return nn.SoftCrossEntropy(logits, s.Tape.Input(targets, logits.Shape()...))
	})
	if len(rewards) > 0 {
		loss = loss.Add(valueLoss(s, values, rewards))
	}
	return s.Minimize("policy", loss, adam)
}

// valueWeight makes up for the small range of cosines.
const valueWeight = 10

// valueLoss is the weighted error of the first values, which led to the given rewards.
func valueLoss(s *train.Step, values *autograd.Var, rewards []float32) *autograd.Var {
	miss := nn.MSE(values.Narrow(0, 0, len(rewards)), s.Tape.Input(rewards, len(rewards)))
	s.Log("value", float64(miss.Item()))
	return miss.Scale(valueWeight)
}
