package gag

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// ppoClip is ε: how far a round gains by changing a move's probability, as a share of it.
const ppoClip = 0.2

// baselineShare lightens the value's loss when no search relies on the value,
// so that its noise does not outweigh the policy's gradient in the layers they share.
const baselineShare = 0.1

// PPOConfig replaces three settings of self-play when the policy plays alone. Its
// games are cheap but each move says little, so it needs more of both: among as
// many demonstrations, its moves are drowned out.
type PPOConfig struct {
	Games int     `toml:"games"`
	Moves int     `toml:"moves"` // played ones in a batch, beside self-play's demonstrations; 0 for self-play's number
	Rate  float64 `toml:"rate"`
}

// Validate implements [nn.Config].
func (c PPOConfig) Validate() error {
	return cmp.Or(nn.Within("games", c.Games, 1, 1<<14), nn.Within("moves", c.Moves, 0, 1<<14), nn.Within("rate", c.Rate, 0, 10))
}

// A trial is a move of the latest round, with what came of it.
type trial struct {
	lesson
	logChance float32 // under the policy as the round began
	reward    float32
	advantage float32
}

// trialsOf lists every move of some games, with advantages of unit mean square.
//
// For the policy's own move, that is the game's score less the position's value,
// centred. A search's moves are nearly all good, and centring would punish half of
// them. So there it is what the search added to the move's log probability,
// which is σ(q) less its soft mean over the policy.
func trialsOf(games []compose.Game) (trials []trial) {
	var gaps []float64
	for _, game := range games {
		state := game.Start
		for i, action := range game.Actions {
			belief := game.Beliefs[i]
			gap := float64(game.Score - belief.Value)
			if game.Policies != nil {
				improved := game.Policies[i][slices.Index(state.Legal(nil), action)]
				gap = math.Log(max(float64(improved), 1e-30)) - float64(belief.LogChance)
			}
			trials = append(trials, trial{lesson: lesson{prompt: game.Prompt, state: state, action: action}, logChance: belief.LogChance, reward: game.Score})
			gaps, state = append(gaps, gap), state.Step(action)
		}
	}
	if games[0].Policies == nil {
		floats.AddConst(-stat.Mean(gaps, nil), gaps)
	}
	size := max(floats.Norm(gaps, 2)/math.Sqrt(float64(len(gaps))), 1e-6)
	for i, gap := range gaps {
		trials[i].advantage = float32(gap / size)
	}
	return trials
}

// reinforce takes a step of PPO (Schulman et al., 2017). Its batch has as many
// demonstrations as that of [player.improve].
func (p *player) reinforce(s *train.Step, trials []trial, adam *train.Adam) error {
	c := p.config.SelfPlay
	imitated := int(c.Imitated * float64(c.Policy.Batch))
	n, valueShare := c.Policy.Batch-imitated, float32(1)
	if p.method.sampling == compose.ByPolicy {
		n, valueShare = cmp.Or(p.config.Methods.PPO.Moves, n), baselineShare
	}
	var lessons []lesson
	var logChances, advantages, rewards []float32
	for _, t := range draw(trials, n, s.Rand) {
		lessons, rewards = append(lessons, t.lesson), append(rewards, t.reward)
		logChances, advantages = append(logChances, t.logChance), append(advantages, t.advantage)
	}
	lessons = slices.Concat(lessons, p.demonstrations(imitated, s.Rand))
	var logits, values *autograd.Var
	surprises := s.Tape.InShares(len(lessons), func(first, count int) *autograd.Var {
		logits, values = p.consider(s, lessons[first:][:count])
		moves := make([]int, count)
		for i, l := range lessons[first:][:count] {
			moves[i] = p.moveIndex(i, l.action)
		}
		return logits.CrossEntropy(s.Tape.Indices(moves, count)) // -log π
	})
	ratios := surprises.Narrow(0, 0, n).Add(s.Tape.Input(logChances, n)).Neg().Exp()
	loss := surrogate(ratios, advantages).Sum().Neg()
	if imitated > 0 {
		loss = loss.Add(surprises.Narrow(0, n, imitated).Sum())
	}
	return s.Minimize("policy", loss.Scale(1/float32(len(lessons))).Add(valueLoss(s, values, rewards).Scale(valueShare)), adam)
}

// surrogate is min(r·A, clip(r, 1-ε, 1+ε)·A): r·A, less what r gains past the bound on A's side.
func surrogate(ratios *autograd.Var, advantages []float32) *autograd.Var {
	t, bounds := ratios.Tape(), make([]float32, len(advantages))
	for i, advantage := range advantages {
		bounds[i] = 1 + float32(math.Copysign(ppoClip, float64(advantage)))
	}
	a := t.Input(advantages, len(advantages))
	return ratios.Mul(a).Sub(ratios.Sub(t.Input(bounds, len(bounds))).Mul(a).ReLU())
}
