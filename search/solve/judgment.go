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
	Answer int // index of the chosen candidate
	// Scores holds each candidate's log-predictability. The answer has the
	// highest, but an odd one out the lowest.
	Scores []float32
}

// Judge solves problems of any task in one call of the estimator. It is the
// paper's four judgment functions, none of which has anything to learn:
//
//   - a matrix or an analogy is completed by the candidate that its context predicts best;
//   - so is the class of pictures in an SVRT episode;
//   - the odd one out is the figure that the other figures predict worst.
//
// It never looks at a problem's Answer, and breaks ties by the candidates'
// pixels, not their order. A NaN score is an error.
func Judge(estimator Estimator, problems []puzzle.Problem) ([]Judgment, error) {
	var queries []Query
	for i, p := range problems {
		if len(p.Candidates) == 0 {
			return nil, fmt.Errorf("problem %d has no candidates", i)
		}
		queries = append(queries, Queries(p)...)
	}
	answers, err := estimator.LogScores(queries)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(answers, queries, func(s []float32, q Query) bool { return len(s) == len(q.Candidates) }) {
		panic("solve.Judge: the estimator did not return one score for each candidate of each query")
	}
	judgments, remaining := make([]Judgment, len(problems)), slices.Concat(answers...)
	for i, p := range problems {
		scores := slices.Clip(remaining[:len(p.Candidates)])
		remaining = remaining[len(scores):]
		if bad := slices.IndexFunc(scores, func(s float32) bool { return math.IsNaN(float64(s)) }); bad >= 0 {
			return nil, fmt.Errorf("the model scored candidate %d of problem %d as NaN", bad, i)
		}
		winning := slices.Max(scores)
		if p.Task == puzzle.OddOneOut {
			winning = slices.Min(scores)
		}
		judgments[i] = Judgment{choose(winning, scores, p.Candidates), scores}
	}
	return judgments, nil
}

// Queries returns what [Judge] asks about a problem. For an odd one out, that is
// each figure in its own place, given the others. For the other tasks it is one
// query: the first nil in the context, or else the position after it.
func Queries(p puzzle.Problem) []Query {
	if p.Task != puzzle.OddOneOut {
		if gap := slices.Index(p.Context, nil); gap >= 0 {
			return []Query{{p.Context, gap, p.Candidates}}
		}
		return []Query{LastPanel(p)}
	}
	queries := make([]Query, len(p.Candidates))
	for i := range queries {
		others := slices.Clone(p.Candidates)
		others[i] = nil
		queries[i] = Query{others, i, p.Candidates[i : i+1 : i+1]}
	}
	return queries
}

// choose returns the index of a panel with the winning score. Taking the first of
// equals would let a model that knows nothing profit from where answers tend to be.
func choose(winning float32, scores []float32, panels []*image.Gray) int {
	winner := slices.Index(scores, winning)
	for i := winner + 1; i < len(scores); i++ {
		if scores[i] == winning && hashPixels(panels[i]) > hashPixels(panels[winner]) {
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
