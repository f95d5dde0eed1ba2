package solve

import (
	"image"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/puzzle"
)

// Draw samples the panel that a problem lacks. For an odd one out, that is a
// figure that would fit in place of the one judged odd.
func Draw(g Generator, p puzzle.Problem, rng *rand.Rand) (*image.Gray, error) {
	asked := 0
	if p.Task == puzzle.OddOneOut {
		judgments, err := Judge(g, []puzzle.Problem{p})
		if err != nil {
			return nil, err
		}
		asked = judgments[0].Answer
	}
	q := Queries(p)[asked]
	q.Candidates = nil
	return g.Generate(q, rng)
}

// Draws reports whether [Draw] is of any use for a task. No recipe teaches a
// decoder the free outlines of SVRT, which come out as a smudge.
func Draws(task puzzle.Task) bool { return task != puzzle.SVRT }

// A Ruler returns the squared distance from a picture to each candidate.
type Ruler func(picture *image.Gray, candidates []*image.Gray) []float32

// InPixels is the [Ruler] that needs no model. It measures at the picture's size.
func InPixels(picture *image.Gray, candidates []*image.Gray) []float32 {
	side, distances := picture.Rect.Dx(), make([]float32, len(candidates))
	wanted, offered := make([]float32, side*side), make([]float32, side*side)
	puzzle.Ink(wanted, side, picture)
	for i, candidate := range candidates {
		puzzle.Ink(offered, side, candidate)
		for pixel, ink := range offered {
			distances[i] += (ink - wanted[pixel]) * (ink - wanted[pixel])
		}
	}
	return distances
}

// A Measurer has a [Ruler] of its own, between what its encoder makes of pictures.
// Unlike [InPixels], that can ignore what no rule governs, such as rotation.
type Measurer interface {
	Distances(picture *image.Gray, candidates []*image.Gray) []float32
}

// ByDrawing is an [Estimator] that tests a generator. It samples one panel
// without seeing the candidates, and scores each by minus its distance from that
// panel. The sample depends only on the context.
type ByDrawing struct {
	Generator Generator
	Ruler     Ruler
}

// LogScores implements [Estimator].
func (b ByDrawing) LogScores(queries []Query) ([][]float32, error) {
	scores := make([][]float32, len(queries))
	for i, q := range queries {
		var seed uint64
		given, _ := q.given()
		for _, panel := range given {
			seed = 31*seed + hashPixels(panel)
		}
		drawn, err := b.Generator.Generate(Query{Context: q.Context, Missing: q.Missing}, rand.New(rand.NewPCG(seed, 0)))
		if err != nil {
			return nil, err
		}
		for _, distance := range b.Ruler(drawn, q.Candidates) {
			scores[i] = append(scores[i], -distance)
		}
	}
	return scores, nil
}
