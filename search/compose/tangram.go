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
	Prompt string
	Final  env.State
	Score  float32 // the cosine of Final and Prompt
	Draft  Game    // the game of whose figure Final is a [Revision]
	// Shift takes Final and the game's states to where the pinned pieces were given.
	Shift env.Point
}

// Polygons lists the pieces of Final or of one of the draft's states: the pinned
// ones, and then the others in an order of play.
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
	figures, err := m.Invent(ctx, prompt, start, n, rng)
	for i := range figures {
		figures[i].Shift = shift
	}
	return figures, err
}
