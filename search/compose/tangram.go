package compose

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

// A Figure is a tangram made for a prompt.
type Figure struct {
	Game
	// Shift takes the game's states to where the pinned pieces were given.
	Shift env.Point
}

// Polygons lists the pieces of one of the game's states: the pinned ones, and
// then the others in the order of play.
func (f Figure) Polygons(s env.State) []tangram.Polygon {
	return tangram.Polygons(env.FigureOf(s).Transform(1, f.Shift))
}

// Compose returns n tangrams for a prompt, best first. Each keeps the pinned
// pieces, if any, where they are. It fails if the prompt is too long or has no
// word that the model knows, or if [tangram.Assemble] refuses the pieces.
func (m *Model) Compose(ctx context.Context, prompt string, n int, rng *rand.Rand, pinned ...tangram.Polygon) ([]Figure, error) {
	if _, err := m.Reward.Prompt.Check(prompt); err != nil {
		return nil, err
	}
	start, shift, err := tangram.Assemble(pinned)
	if err != nil {
		return nil, fmt.Errorf("pinned pieces: %w", err)
	} else if start.Done() {
		return nil, errors.New("all seven pieces are pinned, so none is left to place")
	}
	games, err := m.Best(ctx, Request{prompt, start}, n, rng)
	figures := make([]Figure, len(games))
	for i, game := range games {
		figures[i] = Figure{game, shift}
	}
	return figures, err
}
