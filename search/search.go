// Package search is Gumbel Monte Carlo tree search with sequential halving,
// from "Policy improvement by planning with Gumbel" (Danihelka et al., 2022).
// It builds the same trees as gumbel_muzero_policy in DeepMind's mctx.
//
// The package knows no game and no network: a [Model] supplies both. A
// [Searcher] grows any number of trees together, so that the model evaluates
// their leaves in batches. Each [Tree] then gives a move, a policy to train on
// and a value.
package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/internal/finite"
)

// A Searcher grows trees with one model. It and its trees serve one goroutine
// at a time.
type Searcher[S any, A comparable] struct {
	model  Model[S, A]
	config Config
	crew   crew[S, A]
	leaves []*Leaf[S, A]
	gumbel []float64
}

// New returns a Searcher. It panics if the configuration is out of range.
func New[S any, A comparable](model Model[S, A], config Config) *Searcher[S, A] {
	if config.Considered < 1 || config.Simulations < 0 || config.MaxDepth < 0 ||
		!(min(config.GumbelScale, config.VisitOffset, config.ValueScale) >= 0) {
		panic(fmt.Sprintf("search: Considered must be positive and no setting negative, got %+v", config))
	}
	return &Searcher[S, A]{model: model, config: config}
}

// Run adds Config.Simulations to each of the trees, which must be distinct and
// this Searcher's own. Trees with a terminal root get none. The noise may be
// nil if Config.GumbelScale is 0.
//
// Run stops at the first error from the model or the context. The trees then
// hold the simulations that were complete, and may be read or run again.
func (s *Searcher[S, A]) Run(ctx context.Context, noise Noise, trees ...*Tree[S, A]) error {
	for _, t := range trees {
		if t.searcher != s {
			panic("search: Run on another Searcher's tree")
		}
		if t.root.visits == 0 {
			t.pending = append(t.pending, t.root)
		}
	}
	if err := s.evaluate(ctx, trees); err != nil {
		return err
	}
	for _, t := range trees {
		logits := t.root.Logits
		s.gumbel = slices.Grow(s.gumbel[:0], len(logits))[:len(logits)]
		if s.config.GumbelScale != 0 {
			noise(s.gumbel)
		}
		t.halving.start(&s.config, logits, s.gumbel)
	}
	for {
		s.crew.simulate(trees)
		if err := s.evaluate(ctx, trees); err != nil || len(s.leaves) == 0 {
			return err
		}
	}
}

// evaluate settles the pending nodes of all the trees in one batch.
func (s *Searcher[S, A]) evaluate(ctx context.Context, trees []*Tree[S, A]) error {
	s.leaves = s.leaves[:0]
	for _, t := range trees {
		for _, n := range t.pending {
			s.leaves = append(s.leaves, &n.Leaf)
		}
	}
	err := s.askModel(ctx)
	for _, t := range trees {
		if err != nil {
			t.abandon()
		} else {
			t.commit()
		}
	}
	return err
}

func (s *Searcher[S, A]) askModel(ctx context.Context) error {
	if err := ctx.Err(); err != nil || len(s.leaves) == 0 {
		return err
	}
	if err := s.model.Evaluate(ctx, s.leaves); err != nil {
		return fmt.Errorf("search: evaluate: %w", err)
	}
	for _, leaf := range s.leaves {
		if len(leaf.Actions) != len(leaf.Logits) {
			panic(fmt.Sprintf("search: Evaluate gave %d actions and %d logits", len(leaf.Actions), len(leaf.Logits)))
		}
		// Diverged or damaged weights, rather than a mistake in the code.
		if !finite.Is(leaf.Value) {
			return fmt.Errorf("search: evaluate: the value is %v", leaf.Value)
		}
	}
	return nil
}
