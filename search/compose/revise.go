package compose

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/nn"
)

// Revision sets the local search that makes new tangrams from the games' figures.
// A policy learns a few hundred figures by heart, so its games show both what a
// prompt looks like and what must not be repeated.
type Revision struct {
	Rounds      int     `json:"rounds" toml:"rounds"`           // of variations for each figure; 0 leaves the games' figures as they are
	Drafts      int     `json:"drafts" toml:"drafts"`           // games that are revised for each figure
	Resemblance float64 `json:"resemblance" toml:"resemblance"` // the IoU with a game's figure above which merit is lost
	Moved       int     `json:"moved" toml:"moved"`             // the pieces that should lie otherwise than in each game's figure
}

// Validate implements [nn.Config].
func (r Revision) Validate() error {
	return cmp.Or(nn.Within("rounds", r.Rounds, 0, 1<<14), nn.Within("drafts", r.Drafts, min(1, r.Rounds), 1024),
		nn.Within("resemblance", r.Resemblance, 0, 1), nn.Within("moved", r.Moved, 0, tangram.Pieces-1))
}

// phases is how many times the drafts are ranked, and half drop out: first those that repeat a better one, then the worse.
const phases = 3

// Invent is [Model.Compose] from a state. It ignores the words that it does not know.
func (m *Model) Invent(ctx context.Context, prompt string, start *tangram.State, n int, rng *rand.Rand) (figures []Figure, err error) {
	c := m.Config.Revision
	games, err := m.attempt(ctx, Request{prompt, start}, n, rng)
	if err != nil {
		return nil, err
	}
	if c.Rounds == 0 {
		for _, game := range varied(games, n, Game.resembles) {
			figures = append(figures, Figure{Prompt: prompt, Final: game.Final, Score: game.Score, Draft: game})
		}
		return figures, nil
	}
	if m.Config.Search.Gumbel == 0 {
		rng = rand.New(rand.NewPCG(0, 0)) // with no noise, every seed gives one result
	}
	e := newEvaluator(m)
	lineages := e.begin(varied(games, min(len(games), n*c.Drafts), Game.resembles), recall(games), rng)
	for range phases {
		e.revise(ctx, lineages, max(1, c.Rounds*n/(phases*len(lineages))))
		slices.SortStableFunc(lineages, func(a, b *lineage) int { return byMerit(a.choice, b.choice) })
		lineages = varied(lineages, max(n, (len(lineages)+1)/2), (*lineage).resembles)
	}
	figures = bestOf(lineages[:n])
	slices.SortStableFunc(figures, func(a, b Figure) int { return cmp.Compare(b.Score, a.Score) })
	return figures, ctx.Err()
}

// Revise revises each of some games for so many rounds, as if it were the only one. They must
// be finished tangrams. It takes one number from rng for each.
func (m *Model) Revise(ctx context.Context, drafts []Game, rounds int, rng *rand.Rand) ([]Figure, error) {
	e := newEvaluator(m)
	lineages := e.begin(drafts, recollection{}, rng)
	e.revise(ctx, lineages, rounds)
	return bestOf(lineages), ctx.Err()
}

// begin gives each draft a generator of its own, so that the number of cores changes nothing.
func (e *evaluator) begin(drafts []Game, known recollection, rng *rand.Rand) (lineages []*lineage) {
	for _, draft := range drafts {
		l := &lineage{Model: e.Model, draft: draft, taste: newTaste(e.Config.Revision, draft, known), rng: rand.New(rand.NewPCG(rng.Uint64(), 0))}
		l.begin(&e.lanes[0])
		lineages = append(lineages, l)
	}
	return lineages
}

func (e *evaluator) revise(ctx context.Context, lineages []*lineage, rounds int) {
	kernels.Parallel(len(e.lanes), func(i int) {
		for _, l := range share(lineages, i, len(e.lanes)) {
			for round := 0; round < rounds && ctx.Err() == nil; round++ {
				l.advance(&e.lanes[i])
			}
			l.choose(&e.lanes[i])
		}
	})
}

func bestOf(lineages []*lineage) (figures []Figure) {
	for _, l := range lineages {
		figures = append(figures, Figure{Prompt: l.draft.Prompt, Final: l.choice.state, Score: l.choice.score, Draft: l.draft})
	}
	return figures
}
