package study

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gestalt/gestalt/eval"
)

// Results say how often people chose the generated figure. At 50%, they like it
// as much as the human one.
type Results struct {
	Pairs int `json:"pairs"`
	// Participants has each one's answers so far, by name.
	Participants []eval.Figure `json:"participants"`
	// Pooled takes all answers as independent, which overstates its certainty.
	// It is nil until there is one.
	Pooled *eval.Figure `json:"pooled"`
	// Mean is over the participants who have finished, and nil until there are
	// two. Its interval is Student's, but never narrower than pooling would make
	// it: a few people may agree by chance.
	Mean *eval.Figure `json:"mean"`
}

// Results sums up the answers so far.
func (s *Study) Results() Results {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r := Results{Pairs: len(s.Pairs), Participants: []eval.Figure{}}
	var finished []float64
	wins, answers := 0.0, 0
	for _, name := range slices.Sorted(maps.Keys(s.preferred)) {
		own := 0.0
		for _, generated := range s.preferred[name] {
			if generated {
				own++
			}
		}
		figure := eval.Proportion(name, own, len(s.preferred[name]))
		r.Participants, wins, answers = append(r.Participants, figure), wins+own, answers+figure.N
		if figure.N == r.Pairs {
			finished = append(finished, figure.Percent)
		}
	}
	if answers > 0 {
		r.Pooled = new(eval.Proportion("All answers, pooled", wins, answers))
	}
	if n := float64(len(finished)); n > 1 {
		mean, deviation := stat.MeanStdDev(finished, nil)
		reach := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * deviation / math.Sqrt(n)
		f := eval.Proportion("Mean of finished participants", mean/100*n*float64(r.Pairs), len(finished)*r.Pairs)
		f.Low, f.High, f.N = max(0, min(f.Low, mean-reach)), min(100, max(f.High, mean+reach)), len(finished)
		r.Mean = &f
	}
	return r
}
