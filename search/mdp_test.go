package search_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/search"
)

type (
	tree = search.Tree[int, int]
	node = search.Node[int, int]
	leaf = search.Leaf[int, int]
)

// mdp is a model held in tables indexed by state and action.
type mdp struct {
	Next                     [][]int `json:"next_state"`
	Reward, Discount, Logits [][]float32
	Invalid                  [][]int
	Value                    []float32

	batches []int        // the size of each call to Evaluate
	fault   func() error // if set, gives Evaluate's result
}

// randomMDP has dead ends, masks of every density and, at a spread of 0, tied logits.
func randomMDP(rng *rand.Rand, states, actions int, spread float64) *mdp {
	m := new(mdp)
	for state := range states {
		var next, invalid []int
		var reward, discount, logits []float32
		masked := 0.0
		if state > 0 {
			masked = 1.1 * rng.Float64()
		}
		for range actions {
			next = append(next, rng.IntN(states))
			invalid = append(invalid, int(min(1, rng.Float64()+masked)))
			reward = append(reward, rng.Float32())
			discount = append(discount, []float32{0.9, 1, -1}[rng.IntN(3)])
			logits = append(logits, float32(spread*rng.NormFloat64()))
		}
		m.Next, m.Invalid = append(m.Next, next), append(m.Invalid, invalid)
		m.Reward, m.Discount = append(m.Reward, reward), append(m.Discount, discount)
		m.Logits, m.Value = append(m.Logits, logits), append(m.Value, rng.Float32())
	}
	return m
}

func (m *mdp) Step(state, action int) (int, float32, float32) {
	return m.Next[state][action], m.Reward[state][action], m.Discount[state][action]
}

func (m *mdp) Evaluate(_ context.Context, leaves []*leaf) error {
	m.batches = append(m.batches, len(leaves))
	for _, l := range leaves {
		l.Value = m.Value[l.State]
		for action, invalid := range m.Invalid[l.State] {
			if invalid == 0 {
				l.Actions = append(l.Actions, action)
				l.Logits = append(l.Logits, m.Logits[l.State][action])
			}
		}
	}
	if m.fault != nil {
		return m.fault()
	}
	return nil
}

// An outcome is everything that a search produces, in a form to compare.
type outcome struct {
	Action int
	Policy map[int]float64
	Nodes  map[string]stats // by path of actions
}

type stats struct {
	Visits int
	Mean   float64
}

func below(path string, action int) string { return fmt.Sprint(path, "/", action) }

func nodesOf(n *node, path string) map[string]stats {
	nodes := map[string]stats{path: {n.Visits(), n.Mean()}}
	for action, child := range n.Children() {
		maps.Copy(nodes, nodesOf(child, below(path, action)))
	}
	return nodes
}

func outcomeOf(t *tree) outcome {
	o := outcome{t.Action(), map[int]float64{}, nodesOf(t.Root(), "")}
	for i, p := range t.AppendPolicy(nil) {
		o.Policy[t.Root().Actions[i]] = float64(p)
	}
	return o
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func run(t testing.TB, s *search.Searcher[int, int], noise search.Noise, trees ...*tree) {
	t.Helper()
	if err := s.Run(t.Context(), noise, trees...); err != nil {
		t.Fatal(err)
	}
}

// searched returns a tree after one run from state.
func searched(t testing.TB, m *mdp, config search.Config, state int, noise search.Noise) *tree {
	t.Helper()
	s := search.New(m, config)
	tr := s.NewTree(state)
	run(t, s, noise, tr)
	return tr
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 2e-5)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
