package search_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gestalt/gestalt/search"
)

const tableStates = 64

// table is a model that costs only a look-up and a copy, so that the time
// measured is the search's own.
type table struct {
	actions []int32
	logits  [tableStates][]float32
	values  [tableStates]float32
}

func (*table) Step(state, action int32) (int32, float32, float32) {
	return (state*31 + action + 1) % tableStates, 0, 1
}

func (m *table) Evaluate(_ context.Context, leaves []*search.Leaf[int32, int32]) error {
	for _, l := range leaves {
		l.Value = m.values[l.State]
		l.Actions = append(l.Actions, m.actions...)
		l.Logits = append(l.Logits, m.logits[l.State]...)
	}
	return nil
}

// tableSearch returns a function that searches a batch of fresh roots with
// fresh noise, and reads their moves and policies. It is already warm.
func tableSearch(t testing.TB, actions, batch int) func() {
	rng, m := seeded(0), new(table)
	for action := range int32(actions) {
		m.actions = append(m.actions, action)
		for state := range m.logits {
			m.logits[state] = append(m.logits[state], float32(rng.NormFloat64()))
		}
	}
	for state := range m.values {
		m.values[state] = 2*rng.Float32() - 1
	}
	s, noise := search.New(m, search.DefaultConfig()), search.Gumbel(rng)
	trees, moves := make([]*search.Tree[int32, int32], batch), make([]int32, batch)
	for i := range trees {
		trees[i] = s.NewTree(0)
	}
	var policies []float32
	searchOnce := func() {
		for i, tr := range trees {
			tr.Reset(int32(i % tableStates))
		}
		if err := s.Run(t.Context(), noise, trees...); err != nil {
			t.Fatal(err)
		}
		policies = policies[:0]
		for i, tr := range trees {
			moves[i], policies = tr.Action(), tr.AppendPolicy(policies)
		}
	}
	searchOnce() // grows the trees
	searchOnce() // grows their free lists
	return searchOnce
}

func BenchmarkSearch(b *testing.B) {
	for _, actions := range []int{82, 3000} {
		for _, batch := range []int{1, 64} {
			b.Run(fmt.Sprintf("actions%d/batch%d", actions, batch), func(b *testing.B) {
				searchOnce := tableSearch(b, actions, batch)
				b.ReportAllocs()
				for b.Loop() {
					searchOnce()
				}
				simulations := b.N * batch * search.DefaultConfig().Simulations
				b.ReportMetric(float64(simulations)/b.Elapsed().Seconds(), "sims/s")
			})
		}
	}
}
