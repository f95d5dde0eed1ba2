package compose

import (
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/internal/memory"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/nn/policy"
)

// Observe writes what the policy sees of a state, whose legal actions are
// given, into p. It reuses p's memory.
func (m *Model) Observe(p *policy.Position, s env.State, legal []int) {
	side := m.Policy.Board.Side
	size := side * side * env.BoardChannels
	p.Board = memory.Grow(p.Board[:0], size)[:size]
	env.Raster{Height: side, Width: side}.Board(p.Board, s)

	p.Remaining, p.Moves = p.Remaining[:0], slices.Grow(p.Moves[:0], len(legal))
	for kind := range m.Policy.Game.Kinds {
		p.Remaining = append(p.Remaining, s.Remaining(kind))
	}
	for _, action := range legal {
		at := s.Placement(action)
		p.Moves = append(p.Moves, policy.Move{Action: action, Shape: at.Shape, X: at.X, Y: at.Y})
	}
}

// A Sketch is what the reward model sees: some pieces, through a view.
type Sketch struct {
	Layout env.Layout
	View   env.Box
}

// SketchOf frames a state as its task does.
func SketchOf(s env.State) Sketch { return Sketch{s, s.Views().Silhouette} }

// Silhouettes draws sketches as [batch, side, side, 1].
func Silhouettes(t *autograd.Tape, side int, sketches []Sketch) *autograd.Var {
	memory.Require(len(sketches) * side * side)
	pixels := make([]float32, len(sketches)*side*side)
	kernels.Parallel(len(sketches), func(i int) {
		env.Raster{Height: side, Width: side}.Draw(pixels[i*side*side:][:side*side], sketches[i].Layout, sketches[i].View)
	})
	return t.Input(pixels, len(sketches), side, side, 1)
}
