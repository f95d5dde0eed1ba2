package solve

import (
	"fmt"
	"hash/fnv"
	"image"
	"math"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
)

// A Judgment is the solver's choice for one problem.
type Judgment struct {
	Answer int       // index of the chosen candidate
	Scores []float32 // one log-score for each candidate
}

// RPM solves Raven's progressive matrices in one call of the estimator: for
// each, it picks the candidate that is most predictable at the position after
// the context. It never looks at a problem's Answer, and breaks ties by the
// candidates' pixels, not their order. A problem of another task is an error, and
// so is a NaN score.
func RPM(estimator Estimator, problems []puzzle.Problem) ([]Judgment, error) {
	queries := make([]Query, len(problems))
	for i, p := range problems {
		if err := p.Task.Require(puzzle.RPM); err != nil {
			return nil, fmt.Errorf("problem %d %w", i, err)
		}
		if len(p.Candidates) == 0 {
			panic(fmt.Sprintf("solve.RPM: problem %d has no candidates", i))
		}
		queries[i] = LastPanel(p)
	}
	scores, err := estimator.LogScores(queries)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(scores, queries, func(s []float32, q Query) bool { return len(s) == len(q.Candidates) }) {
		panic("solve.RPM: the estimator did not return one score for each candidate of each query")
	}
	judgments := make([]Judgment, len(queries))
	for i, query := range queries {
		if bad := slices.IndexFunc(scores[i], func(s float32) bool { return math.IsNaN(float64(s)) }); bad >= 0 {
			return nil, fmt.Errorf("the model scored candidate %d of problem %d as NaN", bad, i)
		}
		judgments[i] = Judgment{best(scores[i], query.Candidates), scores[i]}
	}
	return judgments, nil
}

// best returns the index of the highest score. Taking the first of equals
// would let a model that knows nothing profit from where answers tend to be.
func best(scores []float32, panels []*image.Gray) int {
	top := slices.Max(scores)
	winner := slices.Index(scores, top)
	for i := winner + 1; i < len(scores); i++ {
		if scores[i] == top && hashPixels(panels[i]) > hashPixels(panels[winner]) {
			winner = i
		}
	}
	return winner
}

func hashPixels(panel *image.Gray) uint64 {
	hash := fnv.New64a()
	for y := range panel.Rect.Dy() {
		hash.Write(panel.Pix[y*panel.Stride:][:panel.Rect.Dx()])
	}
	return hash.Sum64()
}
