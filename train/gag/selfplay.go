package gag

import (
	"context"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// selfPlayStage is the loop of Algorithm 1, one round to a step.
func (p *player) selfPlayStage() train.Stage {
	c := p.config.SelfPlay
	policyAdam, rewardAdam := train.NewAdam(p.params, c.Policy.Adam), train.NewAdam(p.critic.params, c.Reward.Adam)
	return p.watched(train.Stage{
		Name: "self-play", Steps: c.Rounds, Optimizers: []*train.Adam{policyAdam, rewardAdam}, ValidateEvery: max(5, c.Rounds/5),
		Step: func(s *train.Step) error {
			games, err := p.play(s)
			if err != nil {
				return err
			}
			update := func() error { return p.improve(s, policyAdam) }
			if p.method.ppo {
				trials := trialsOf(games)
				update = func() error { return p.reinforce(s, trials, policyAdam) }
			}
			for i := 0; i < c.Policy.Steps && err == nil; i++ {
				err = update()
			}
			for i := 0; i < c.Reward.Steps && p.method.adversarial && err == nil; i++ {
				err = p.critic.refine(s, draw(p.replay.games, c.Reward.Batch, s.Rand), c.Contrastive, rewardAdam)
			}
			return err
		},
	}, p.perform)
}

// play adds a round of games on prompts from the data to the replay.
func (p *player) play(s *train.Step) ([]compose.Game, error) {
	c, examples := p.config.SelfPlay, p.critic.task.train
	chosen, requests := make([]int, c.Games), make([]compose.Request, c.Games)
	for i := range requests {
		chosen[i] = s.Rand.IntN(len(examples))
		requests[i] = compose.Request{Prompt: examples[chosen[i]].prompt(s.Rand), Start: examples[chosen[i]].start}
	}
	games, err := train.Distribute(s, len(requests), func(first, count int, rng *rand.Rand) ([]compose.Game, error) {
		games, err := p.games(s.Context, requests[first:][:count], c.Search, 1, rng)
		for i := range games {
			games[i].Start, games[i].Final = nil, nil // states cannot travel between ranks
		}
		return games, err
	})
	for i, game := range games {
		games[i].Start, games[i].Final = requests[i].Start, env.Play(requests[i].Start, game.Actions)
		s.Log("score", float64(game.Score))
		p.replay.add(c.Replay, record{chosen[i], game.Prompt, game.Actions, game.Policies, game.Score})
	}
	return games, err
}

// games plays by search with some settings or, if the method has none, by the policy at a temperature.
func (p *player) games(ctx context.Context, requests []compose.Request, search compose.Settings, temperature float64, rng *rand.Rand) ([]compose.Game, error) {
	if p.method.sampling == compose.BySearch {
		return p.model.Play(ctx, requests, search, rng)
	}
	return p.model.Decode(ctx, requests, temperature, rng)
}

// improve takes a step toward what the search found, while some of the batch
// keeps the policy near the data.
func (p *player) improve(s *train.Step, adam *train.Adam) error {
	c := p.config.SelfPlay
	imitated := int(c.Imitated * float64(c.Policy.Batch))
	var lessons []lesson
	var rewards []float32
	for _, game := range draw(p.replay.games, c.Policy.Batch-imitated, s.Rand) {
		move := s.Rand.IntN(len(game.Actions))
		lessons, rewards = append(lessons, lesson{
			prompt: game.Prompt,
			state:  env.Play(p.critic.task.train[game.Example].start, game.Actions[:move]),
			policy: game.Policies[move],
		}), append(rewards, game.Score)
	}
	return p.learn(s, append(lessons, p.demonstrations(imitated, s.Rand)...), rewards, adam)
}

// A record is a [compose.Game] in a form that a checkpoint can hold.
type record struct {
	Example  int // in the training split
	Prompt   string
	Actions  []int
	Policies [][]float32
	Score    float32
}

// A replay is the latest games: D₋ and D_plan in the paper.
type replay struct{ games []record }

// add keeps no more than the latest so many games.
func (r *replay) add(most int, games ...record) {
	r.games = append(r.games, games...)
	r.games = r.games[max(0, len(r.games)-most):]
}

// draw picks n items, and repeats none until it has taken them all.
func draw[T record | trial | example](items []T, n int, rng *rand.Rand) []T {
	drawn, order := make([]T, n), rng.Perm(len(items))
	for i := range drawn {
		drawn[i] = items[order[i%len(order)]]
	}
	return drawn
}
