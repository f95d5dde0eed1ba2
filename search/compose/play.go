package compose

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/search"
)

// wave is the most games that are played at once, which bounds the trees' memory.
const wave = 64

// A Request asks for a state to be completed so that it matches a prompt.
// Words that the model does not know are ignored.
type Request struct {
	Prompt string
	Start  env.State
}

// A Game is how a request was played.
type Game struct {
	Request
	Final env.State
	Score float32 // the cosine of figure and prompt, or -1 at a dead end

	Actions []int
	Beliefs []Belief // about each action
	// Policies holds the search's improved policy before each action: a
	// probability for each action that was legal, in increasing order.
	Policies [][]float32
	// Traces tells how each action was chosen, if [Settings.Trace] is set.
	Traces []search.Trace[int]
}

// Play plays one game for each request, many at a time so that the networks see batches.
func (m *Model) Play(ctx context.Context, requests []Request, settings Settings, rng *rand.Rand) ([]Game, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	return m.inWaves(requests, func(e *evaluator, games []Game) error { return e.play(ctx, games, settings, rng) })
}

// Figures returns how each game ended.
func Figures(games []Game) []env.Figure {
	figures := make([]env.Figure, len(games))
	for i, game := range games {
		figures[i] = env.FigureOf(game.Final)
	}
	return figures
}

// inWaves begins a game for each request, and has play finish them some at a time.
func (m *Model) inWaves(requests []Request, play func(*evaluator, []Game) error) ([]Game, error) {
	games := make([]Game, len(requests))
	for i, r := range requests {
		if GameOf(r.Start) != m.Policy.Game {
			return nil, errors.New("the model was made for another game")
		}
		games[i].Request = r
	}
	e := newEvaluator(m)
	for some := range slices.Chunk(games, wave) {
		if err := play(e, some); err != nil {
			return nil, err
		}
	}
	return games, nil
}

func (e *evaluator) play(ctx context.Context, games []Game, settings Settings, rng *rand.Rand) error {
	searcher := search.New(e, settings.search())
	trees, playing := make([]*search.Tree[node, int], len(games)), make([]*Game, len(games))
	for i := range games {
		trees[i], playing[i] = searcher.NewTree(e.root(games[i].Request)), &games[i]
	}
	for len(trees) > 0 {
		if err := searcher.Run(ctx, search.Gumbel(rng), trees...); err != nil {
			return err
		}
		alive, fewest := 0, math.MaxInt
		for i, tree := range trees {
			game, root := playing[i], tree.Root()
			if len(root.Actions) == 0 {
				game.Final, game.Score = root.State.State, root.Value
				continue
			}
			action := tree.Action()
			game.record(&root.Leaf, action)
			game.Policies = append(game.Policies, tree.AppendPolicy(nil))
			if settings.Trace {
				game.Traces = append(game.Traces, tree.Trace())
			}
			tree.Advance(action)
			trees[alive], playing[alive] = tree, game
			alive, fewest = alive+1, min(fewest, tree.Root().State.Len())
		}
		trees, playing = trees[:alive], playing[:alive]
		e.forget(fewest)
	}
	return nil
}

// Best plays Config.Attempts games for each of n figures, and returns the n
// that score highest, best first. It repeats a silhouette only if it found too few.
func (m *Model) Best(ctx context.Context, r Request, n int, rng *rand.Rand) ([]Game, error) {
	games, err := m.attempt(ctx, r, n, rng)
	if err != nil {
		return nil, err
	}
	return varied(games, n, Game.resembles), nil
}

// attempt returns all the games from which [Model.Best] chooses, best first.
func (m *Model) attempt(ctx context.Context, r Request, n int, rng *rand.Rand) ([]Game, error) {
	games, err := m.Play(ctx, slices.Repeat([]Request{r}, n*m.Config.Attempts), m.Config.Search, rng)
	slices.SortStableFunc(games, func(a, b Game) int { return cmp.Compare(b.Score, a.Score) })
	return games, err
}

// varied returns the first n items that resemble no earlier one, or if those are too few, others too.
func varied[T any](items []T, n int, resembles func(a, b T) bool) []T {
	var distinct, repeats []T
	for _, item := range items {
		if len(distinct) == n || slices.ContainsFunc(distinct, func(other T) bool { return resembles(item, other) }) {
			repeats = append(repeats, item)
		} else {
			distinct = append(distinct, item)
		}
	}
	return append(distinct, repeats...)[:n]
}

func (g Game) resembles(other Game) bool { return env.Resembles(g.Final, other.Final) }
