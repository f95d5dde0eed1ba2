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
	// Mean is over the participants who have finished, with Student's interval.
	// It is nil until there are two.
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
		r.Mean = &eval.Figure{Name: "Mean of finished participants", Percent: mean, Low: max(0, mean-reach), High: min(100, mean+reach), N: len(finished)}
	}
	return r
}
