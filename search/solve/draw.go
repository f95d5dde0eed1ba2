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

// ByDrawing is an [Estimator] that measures a generator. It samples one panel
// without seeing the candidates, and scores each by minus its squared distance
// from that panel in pixels. The sample depends only on the context.
type ByDrawing struct{ Generator Generator }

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
		side := drawn.Rect.Dx()
		wanted, offered := make([]float32, side*side), make([]float32, side*side)
		puzzle.Ink(wanted, side, drawn)
		scores[i] = make([]float32, len(q.Candidates))
		for j, candidate := range q.Candidates {
			puzzle.Ink(offered, side, candidate)
			for pixel, ink := range offered {
				scores[i][j] -= (ink - wanted[pixel]) * (ink - wanted[pixel])
			}
		}
	}
	return scores, nil
}
