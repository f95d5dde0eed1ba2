package solve

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env/puzzle"
)

// scorer is an estimator that sees each panel as its first pixel.
type scorer func(previous, candidate float64) float64

func (score scorer) LogScores(queries []Query) ([][]float32, error) {
	scores := make([][]float32, len(queries))
	for i, q := range queries {
		if q.Missing != 8 || q.Context[q.Missing] != nil {
			return nil, errors.New("position 8 should be the missing one")
		}
		for _, candidate := range q.Candidates {
			scores[i] = append(scores[i], float32(score(float64(q.Context[7].Pix[0]), float64(candidate.Pix[0]))))
		}
	}
	return scores, nil
}

func problem(candidates ...uint8) puzzle.Problem {
	var panels []*image.Gray
	for _, grey := range append([]uint8{0, 1, 2, 3, 4, 5, 6, 7}, candidates...) {
		panels = append(panels, &image.Gray{Pix: []uint8{grey}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	}
	return puzzle.Problem{Context: panels[:8], Candidates: panels[8:], Answer: puzzle.NoAnswer}
}

func TestJudgePicksTheMostPredictable(t *testing.T) {
	counter := scorer(func(previous, candidate float64) float64 { return -math.Abs(previous + 1 - candidate) })
	got, err := Judge(counter, []puzzle.Problem{problem(5, 8, 9), problem(7, 20)})
	if diff := cmp.Diff([]Judgment{{1, []float32{-3, 0, -1}}, {0, []float32{-1, -12}}}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestJudgeBreaksTiesRegardlessOfOrder(t *testing.T) {
	rng, greys, chosen := rand.New(rand.NewPCG(1, 2)), []uint8{10, 20, 30, 40, 50}, map[uint8]bool{}
	for range 30 {
		rng.Shuffle(len(greys), func(i, j int) { greys[i], greys[j] = greys[j], greys[i] })
		got, err := Judge(scorer(func(_, _ float64) float64 { return math.Inf(-1) }), []puzzle.Problem{problem(greys...)})
		if err != nil {
			t.Fatal(err)
		}
		chosen[greys[got[0].Answer]] = true
	}
	if len(chosen) != 1 {
		t.Errorf("the choice depends on the order: %v", chosen)
	}
}

func TestJudgeReportsErrors(t *testing.T) {
	root := scorer(func(previous, candidate float64) float64 { return math.Sqrt(candidate - previous) })
	short := problem(9)
	short.Context = short.Context[:5]
	for want, p := range map[string]puzzle.Problem{
		"problem 0 has no candidates":                      problem(),
		"the model scored candidate 1 of problem 0 as NaN": problem(9, 3),
		"position 8 should be the missing one":             short,
	} {
		if _, err := Judge(root, []puzzle.Problem{p}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// ramp expects the panel at each position to be ten times that position.
type ramp struct{}

func (ramp) LogScores(queries []Query) (scores [][]float32, err error) {
	for _, q := range queries {
		if given, _ := q.given(); q.Context[q.Missing] != nil || len(given) != len(q.Context)-1 {
			return nil, errors.New("exactly the missing position should be empty")
		}
		var row []float32
		for _, candidate := range q.Candidates {
			row = append(row, -float32(math.Abs(float64(10*q.Missing-int(candidate.Pix[0])))))
		}
		scores = append(scores, row)
	}
	return scores, nil
}

func TestJudgeTakesEveryTaskAndPosition(t *testing.T) {
	panels := func(greys ...uint8) []*image.Gray { return problem(greys...).Candidates }
	got, err := Judge(ramp{}, []puzzle.Problem{
		{Task: puzzle.Analogy, Context: panels(0, 10, 20, 30, 40), Candidates: panels(80, 50, 49)},
		{Task: puzzle.OddOneOut, Candidates: panels(0, 11, 27, 30)},
		{Task: puzzle.SVRT, Context: panels(0, 10), Candidates: panels(21, 50)},
		{Task: puzzle.RPM, Context: append(panels(0), nil, panels(20)[0]), Candidates: panels(30, 10)},
	})
	want := []Judgment{{1, []float32{-30, 0, -1}}, {2, []float32{0, -1, -7, 0}}, {0, []float32{-1, -30}}, {1, []float32{-20, 0}}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
