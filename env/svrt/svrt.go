// Package svrt generates the 23 problems of the Synthetic Visual Reasoning Test
// (Fleuret et al., 2011). Each sorts pictures of random outlines into two
// classes by a relation, such as "identical" or "one inside the other".
//
// [NewScene] returns one symbolic picture, and [Generate] a whole episode.
package svrt

import (
	"fmt"
	"image"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/internal/sketch"
	"github.com/gestalt/gestalt/env/puzzle"
)

const (
	// NumProblems counts the problems, which are numbered from 1.
	NumProblems = 23
	// PanelSize is the side of a picture, in pixels.
	PanelSize = 128
)

// A Shape is a closed outline at a place in a picture.
type Shape struct {
	Center image.Point
	// Outline is relative to the centre, in steps of less than a pixel.
	// Identical shapes share it.
	Outline []env.Point
}

// A Scene is one picture, before it is drawn.
type Scene []Shape

// NewScene draws a scene of class 0 or 1 of a problem.
func NewScene(rng *rand.Rand, problem, class int) Scene {
	if problem < 1 || problem > NumProblems || class != 0 && class != 1 {
		panic(fmt.Sprintf("svrt.NewScene: no class %d of problem %d", class, problem))
	}
	b := &board{rng: rng}
	for !recipes[problem](b, class == 1) {
	}
	scene := make(Scene, len(b.pieces))
	for i, p := range b.pieces {
		scene[i] = Shape{p.at, p.outline}
	}
	return scene
}

// Image draws the outlines in black, one pixel wide.
func (s Scene) Image() *image.Gray {
	panel := sketch.Paper(PanelSize)
	for _, shape := range s {
		for _, p := range trace(shape.Outline) {
			at := p.Add(shape.Center)
			panel.Pix[panel.PixOffset(at.X, at.Y)] = 0
		}
	}
	return panel
}

// An Episode shows scenes of one class, and asks which of two more is of that class.
type Episode struct {
	Problem, Class int
	Context        [puzzle.SVRTContext]Scene
	Candidates     [puzzle.SVRTCandidates]Scene
	Answer         int
}

// Generate draws an episode of a problem. Either class is as likely to be shown.
func Generate(rng *rand.Rand, problem int) Episode {
	e := Episode{Problem: problem, Class: rng.IntN(2), Answer: rng.IntN(2)}
	for i := range e.Context {
		e.Context[i] = NewScene(rng, problem, e.Class)
	}
	e.Candidates[e.Answer] = NewScene(rng, problem, e.Class)
	e.Candidates[1-e.Answer] = NewScene(rng, problem, 1-e.Class)
	return e
}

// Draw renders every scene.
func (e Episode) Draw() puzzle.Problem {
	return puzzle.Problem{Task: puzzle.SVRT, Context: puzzle.Images(e.Context[:]), Candidates: puzzle.Images(e.Candidates[:]), Answer: e.Answer}
}
