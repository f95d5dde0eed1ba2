package compose

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/rect"
)

// The kinds of model file, one for each task.
const (
	Tangram = "tangram"
	Rect    = "rect"
)

// Pack places a problem's pieces knowing its region only from its prompt. They
// never overlap, but may stray outside: [rect.Problem.SolvedBy] tells.
func (m *Model) Pack(ctx context.Context, p rect.Problem, rng *rand.Rand) ([]rect.Placement, error) {
	start, err := p.Start(rect.RegionLearned)
	if err != nil {
		return nil, err
	}
	if unknown, err := m.Reward.Prompt.Check(p.Prompt()); err != nil || unknown != nil {
		return nil, fmt.Errorf("region %v: the model has not learned sides of that length", p.Region)
	}
	games, err := m.Best(ctx, Request{p.Prompt(), start}, 1, rng)
	if err != nil {
		return nil, err
	}
	return games[0].Final.(*rect.State).Placements(), nil
}
