package search_test

import (
	"math"
	"testing"

	"github.com/gestalt/gestalt/search"
)

func TestATraceOfAKnownSearch(t *testing.T) {
	// Four moves end the game at once. The prior likes the first, the noise the second, and the third pays best.
	m := &mdp{
		Next: [][]int{{1, 2, 3, 4}}, Reward: [][]float32{{0, 0, 0, 0}}, Discount: [][]float32{{1, 1, 1, 1}},
		Logits: [][]float32{{2, 0, 1, -9}}, Invalid: [][]int{{0, 0, 0, 0}, nil, nil, nil, nil}, Value: []float32{0, 0, 0.25, 1, 0},
	}
	config := search.Config{Simulations: 10, Considered: 3, GumbelScale: 2, VisitOffset: 2, ValueScale: 1, RawValues: true, Trace: true}
	got := searched(t, m, config, 0, func(gumbel []float64) { copy(gumbel, []float64{0, 1.5, 0, 0}) }).Trace()

	// σ(q) is (2 + most visits) × q: 3q after the first round, and 7q after the second.
	priors, improved := math.Exp(2)+1+math.E+math.Exp(-9), math.Exp(2)+math.Exp(1.75)+math.Exp(8)
	expect(t, "trace", got, search.Trace[int]{Legal: 4, Mean: 6.0 / 11, Chosen: 2, Candidates: []search.Candidate[int]{
		{Action: 1, Prior: 1 / priors, Logit: 0, Noise: 3, Policy: math.Exp(1.75) / improved, Rounds: []search.Standing{{Visits: 1, Q: 0.25, Score: 3.75}, {Visits: 4, Q: 0.25, Score: 4.75}}},
		{Action: 0, Prior: math.Exp(2) / priors, Logit: 2, Policy: math.Exp(2) / improved, Rounds: []search.Standing{{Visits: 1, Q: 0, Score: 2}}},
		{Action: 2, Prior: math.E / priors, Logit: 1, Policy: math.Exp(8) / improved, Rounds: []search.Standing{{Visits: 1, Q: 1, Score: 4}, {Visits: 5, Q: 1, Score: 8}}},
	}})
}

func TestTracingChangesNothingAndFollowsEveryRound(t *testing.T) {
	m, config := openMDP(40), search.DefaultConfig()
	plain := searched(t, m, config, 0, search.Gumbel(seeded(1)))
	config.Trace = true
	s := search.New(m, config)
	traced := s.NewTree(0)
	run(t, s, search.Gumbel(seeded(1)), traced)
	expect(t, "outcome", outcomeOf(traced), outcomeOf(plain))

	for range 2 { // the second run starts from a kept subtree
		trace, widths, visits := traced.Trace(), make([]int, 4), map[int]int{}
		for action, child := range traced.Root().Children() {
			visits[action] = child.Visits()
		}
		for _, c := range trace.Candidates {
			for i := range c.Rounds {
				widths[i]++
			}
			expect(t, "visits", c.Rounds[len(c.Rounds)-1].Visits, visits[c.Action])
		}
		expect(t, "candidates in each round", widths, []int{16, 8, 4, 2})
		expect(t, "move", trace.Candidates[trace.Chosen].Action, traced.Action())
		traced.Advance(traced.Action())
		run(t, s, search.Gumbel(seeded(2)), traced)
	}
}
