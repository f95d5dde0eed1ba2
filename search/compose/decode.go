package compose

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/nn"
)

// A Sampling is the way of making figures that a model was trained for.
type Sampling string

// The ways of sampling. Every model can be used in each.
const (
	BySearch   Sampling = ""         // [Model.Play]
	ByPolicy   Sampling = "policy"   // [Model.Decode] under the exact mask
	ByUnmasked Sampling = "unmasked" // [Model.Decode] under any mask
)

// A Belief is what the network alone made of a move.
type Belief struct {
	LogChance float32 // of the action, under the policy
	Value     float32 // of the position before it
}

// Decode plays one game for each request with no search: it draws every move from
// the policy at a temperature, of which 0 takes the likeliest. A request's start
// may be under any [env.Mask].
func (m *Model) Decode(ctx context.Context, requests []Request, temperature float64, rng *rand.Rand) ([]Game, error) {
	if err := nn.Within("temperature", temperature, 0, 100); err != nil {
		return nil, err
	}
	return m.inWaves(requests, func(e *evaluator, games []Game) error { return e.decode(ctx, games, temperature, rng) })
}

func (e *evaluator) decode(ctx context.Context, games []Game, temperature float64, rng *rand.Rand) error {
	leaves, playing := make([]*opinion, len(games)), make([]*Game, len(games))
	for i := range games {
		leaves[i], playing[i] = &opinion{State: e.root(games[i].Request)}, &games[i]
	}
	for len(leaves) > 0 && ctx.Err() == nil {
		if err := e.Evaluate(ctx, leaves); err != nil {
			return err
		}
		clear(e.known)
		alive := 0
		for i, leaf := range leaves {
			game := playing[i]
			if len(leaf.Actions) == 0 {
				game.Final, game.Score = leaf.State.State, leaf.Value
				continue
			}
			action := leaf.Actions[draw(leaf.Logits, temperature, rng)]
			game.record(leaf, action)
			next, _, _ := e.Step(leaf.State, action)
			leaves[alive], playing[alive] = &opinion{State: next}, game
			alive++
		}
		leaves = leaves[:alive]
	}
	return ctx.Err()
}

// draw samples softmax(logits / temperature) by the Gumbel-max trick.
func draw(logits []float32, temperature float64, rng *rand.Rand) (index int) {
	best := math.Inf(-1)
	for i, logit := range logits {
		if score := float64(logit) - temperature*math.Log(rng.ExpFloat64()); score > best {
			index, best = i, score
		}
	}
	return index
}

// record adds a move, made from a position of which the network had an opinion.
func (g *Game) record(o *opinion, action int) {
	most, total := slices.Max(o.Logits), 0.0
	for _, logit := range o.Logits {
		total += math.Exp(float64(logit - most))
	}
	logChance := o.Logits[slices.Index(o.Actions, action)] - most - float32(math.Log(total))
	g.Actions, g.Beliefs = append(g.Actions, action), append(g.Beliefs, Belief{logChance, o.Value})
}
