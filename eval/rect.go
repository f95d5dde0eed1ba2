package eval

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

// Rect measures how many of the test problems are packed, under each protocol.
// The region is learned by the model at a path, or by the embedded one if the
// path is empty; it is enforced by [rect.Pack], which uses no model. The suite
// makes its own problems, so data must be empty.
func Rect(ctx context.Context, b tensor.Backend, model, data string) ([]Figure, error) {
	if data != "" {
		return nil, errors.New("the rect suite makes its own problems, and takes no --data")
	}
	archive, err := pretrained.Rect(model)
	if err != nil {
		return nil, err
	}
	m, err := compose.Load(archive, b, compose.Rect)
	if err != nil {
		return nil, err
	}
	rng, dataset := rand.New(rand.NewPCG(1, 1)), rect.StandardDataset()
	learned := func(p rect.Problem) ([]rect.Placement, error) { return m.Pack(ctx, p, rng) }
	single := *m
	single.Config.Attempts = 1
	once := func(p rect.Problem) ([]rect.Placement, error) { return single.Pack(ctx, p, rng) }
	enforced := func(p rect.Problem) ([]rect.Placement, error) {
		placements, _ := rect.Pack(ctx, p, rect.DefaultBudget) // giving up counts as a failure
		return placements, ctx.Err()
	}
	var figures []Figure
	for _, row := range []struct {
		name     string
		pack     func(rect.Problem) ([]rect.Placement, error)
		examples []rect.Example
	}{
		{"region learned, easy", learned, dataset.Easy},
		{"region learned, hard", learned, dataset.Hard},
		{"region learned, one game, easy", once, dataset.Easy},
		{"region learned, one game, hard", once, dataset.Hard},
		{"region enforced (no model), easy", enforced, dataset.Easy},
		{"region enforced (no model), hard", enforced, dataset.Hard},
	} {
		solved := 0.0
		for _, e := range row.examples {
			placements, err := row.pack(e.Problem)
			if err != nil {
				return nil, err
			}
			if e.SolvedBy(placements) {
				solved++
			}
		}
		figures = append(figures, Proportion(row.name, solved, len(row.examples)))
	}
	return figures, nil
}
