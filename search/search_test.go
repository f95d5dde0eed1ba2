package search_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/search"
)

// openMDP has no masks, and so no terminal states.
func openMDP(actions int) *mdp {
	m := randomMDP(seeded(1), 20, actions, 1)
	for _, invalid := range m.Invalid {
		clear(invalid)
	}
	return m
}

func TestTreesInABatchMatchTreesAlone(t *testing.T) {
	m := openMDP(3000) // wide enough to use several cores
	s := search.New(m, search.DefaultConfig())
	var trees []*tree
	for state := range 12 {
		trees = append(trees, s.NewTree(state))
	}
	run(t, s, search.Gumbel(seeded(2)), trees...)
	expect(t, "first batches", m.batches[:3], []int{12, 12 * 16, 12})

	noise := search.Gumbel(seeded(2))
	for state, got := range trees {
		want := searched(t, m, search.DefaultConfig(), state, noise)
		expect(t, "nodes", nodesOf(got.Root(), ""), nodesOf(want.Root(), ""))
		expect(t, "action", got.Action(), want.Action())
	}
}

func TestOneTreeBatchesItsRounds(t *testing.T) {
	m, config := openMDP(9), search.DefaultConfig()
	config.Simulations, config.Considered = 16, 4
	searched(t, m, config, 0, search.Gumbel(seeded(1)))
	// Only the round that halves the field depends on its own results.
	expect(t, "batches", m.batches, []int{1, 4, 4, 1, 1, 2, 2, 2})
}

func TestTerminalStatesAreEvaluatedOnce(t *testing.T) {
	m := &mdp{
		Next: [][]int{{1, 2}}, Reward: [][]float32{{0, 0}}, Discount: [][]float32{{1, 1}},
		Logits: [][]float32{{1, 0}}, Invalid: [][]int{{0, 0}, nil, nil}, Value: []float32{0, -1, 2},
	}
	config := search.DefaultConfig()
	config.GumbelScale = 0
	s := search.New(m, config)
	live, over := s.NewTree(0), s.NewTree(2)
	run(t, s, nil, live, over)

	expect(t, "batches", m.batches, []int{2, 2})
	expect(t, "action", live.Action(), 1)
	expect(t, "nodes", nodesOf(live.Root(), ""), map[string]stats{"": {65, 32.0 / 65}, "/0": {32, -1}, "/1": {32, 2}})
	expect(t, "terminal root", nodesOf(over.Root(), ""), map[string]stats{"": {1, 2}})
	expect(t, "terminal policy", over.AppendPolicy([]float32{7}), []float32{7})
}

func TestOneSimulationSamplesThePrior(t *testing.T) {
	m, config := openMDP(3), search.DefaultConfig()
	m.Logits[0] = []float32{0, math.Ln2, float32(math.Log(5))}
	config.Simulations = 1
	s, noise := search.New(m, config), search.Gumbel(seeded(1))
	tr, shares := s.NewTree(0), make([]float64, 3)
	for range 20000 {
		tr.Reset(0)
		run(t, s, noise, tr)
		shares[tr.Action()] += 1.0 / 20000
	}
	for action, want := range []float64{1.0 / 8, 2.0 / 8, 5.0 / 8} {
		if math.Abs(shares[action]-want) > 0.01 {
			t.Errorf("action %d has a share of %.3f, want %.3f", action, shares[action], want)
		}
	}
}

func TestAdvance(t *testing.T) {
	m, noise := openMDP(40), search.Gumbel(seeded(1))
	s := search.New(m, search.DefaultConfig())
	tr := s.NewTree(0)
	run(t, s, noise, tr)
	children := map[int]map[string]stats{}
	for action, child := range tr.Root().Children() {
		children[action] = nodesOf(child, "")
	}
	kept := children[tr.Action()]
	tr.Advance(tr.Action())
	expect(t, "kept subtree", nodesOf(tr.Root(), ""), kept)

	run(t, s, noise, tr)
	expect(t, "visits", tr.Root().Visits(), kept[""].Visits+64)
	expect(t, "nodes", len(nodesOf(tr.Root(), "")), len(kept)+64)

	unvisited, nodes := 0, nodesOf(tr.Root(), "")
	for nodes[below("", unvisited)].Visits > 0 {
		unvisited++
	}
	state := m.Next[tr.Root().State][unvisited]
	tr.Advance(unvisited)
	run(t, s, search.Gumbel(seeded(2)), tr)
	fresh := searched(t, m, search.DefaultConfig(), state, search.Gumbel(seeded(2)))
	expect(t, "after an unvisited action", outcomeOf(tr), outcomeOf(fresh))
}

func TestAFailedRunLeavesAUsableTree(t *testing.T) {
	broken := errors.New("device lost")
	for call, visits := range []int{0, 1, 17, 18} {
		m, noise := openMDP(40), search.Gumbel(seeded(1))
		m.fault = func() error {
			if len(m.batches) == call+1 {
				return broken
			}
			return nil
		}
		s := search.New(m, search.DefaultConfig())
		tr := s.NewTree(0)
		if err := s.Run(t.Context(), noise, tr); !errors.Is(err, broken) {
			t.Fatalf("got error %v, want %v", err, broken)
		}
		expect(t, "visits after the failure", tr.Root().Visits(), visits)
		run(t, s, noise, tr)
		expect(t, "nodes after another run", len(nodesOf(tr.Root(), "")), max(1, visits)+64)
		expect(t, "root actions", len(tr.Root().Actions), 40)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := openMDP(40)
	m.fault = func() error { cancel(); return nil }
	s := search.New(m, search.DefaultConfig())
	if err := s.Run(ctx, search.Gumbel(seeded(1)), s.NewTree(0)); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, want cancellation", err)
	}
	expect(t, "batches", m.batches, []int{1})
}

func TestANaNValueIsAnError(t *testing.T) {
	m := openMDP(4)
	m.Value[0] = float32(math.NaN())
	s := search.New(m, search.DefaultConfig())
	err := s.Run(t.Context(), search.Gumbel(seeded(1)), s.NewTree(0))
	expect(t, "error", fmt.Sprint(err), "search: evaluate: the value is NaN")
}

func TestMistakesPanic(t *testing.T) {
	m := openMDP(4)
	s := search.New(m, search.DefaultConfig())
	for want, mistake := range map[string]func(){
		"Considered must be positive": func() { search.New(m, search.Config{}) },
		"has not been searched":       func() { s.NewTree(0).Action() },
		"Advance by 9":                func() { s.NewTree(0).Advance(9) },
		"another Searcher's tree":     func() { run(t, search.New(m, search.DefaultConfig()), nil, s.NewTree(0)) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got panic %q", got)
				}
			}()
			mistake()
		})
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	for _, actions := range []int{82, 3000} {
		expect(t, "allocations", testing.AllocsPerRun(5, tableSearch(t, actions, 12)), 0)
	}
}
