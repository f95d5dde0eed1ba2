package search_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/gestalt/gestalt/internal/testenv"
	"github.com/gestalt/gestalt/search"
)

func load[T any](t *testing.T, name string) (value T) {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, "mctx/"+name))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

type traces struct {
	Runs []struct {
		Simulations int `json:"num_simulations"`
		Considered  int `json:"max_num_considered_actions"`
		MaxDepth    int `json:"max_depth"`
		MDP         *mdp
		Cases       []trace
	}
}

type trace struct {
	Root    int       `json:"root_state"`
	Gumbel  []float64 `json:"scaled_root_gumbel"`
	Action  int
	Weights []float64 `json:"action_weights"`
	Parents []int
	Actions []int     `json:"action_from_parent"`
	Visits  []int     `json:"node_visits"`
	Values  []float64 `json:"node_values"`
}

func TestMctxTraces(t *testing.T) {
	count := 0
	for _, r := range load[traces](t, "tabular_traces.json").Runs {
		config := search.DefaultConfig()
		config.Simulations, config.Considered, config.MaxDepth = r.Simulations, r.Considered, r.MaxDepth
		for _, c := range r.Cases {
			want := outcome{c.Action, map[int]float64{}, map[string]stats{}}
			var noise []float64
			for action, invalid := range r.MDP.Invalid[c.Root] {
				if invalid == 0 {
					noise = append(noise, c.Gumbel[action])
					want.Policy[action] = c.Weights[action]
				}
			}
			paths := make([]string, len(c.Parents))
			for i, parent := range c.Parents {
				if parent >= 0 {
					paths[i] = below(paths[parent], c.Actions[i])
				}
				if c.Visits[i] > 0 {
					want.Nodes[paths[i]] = stats{c.Visits[i], c.Values[i]}
				}
			}
			got := searched(t, r.MDP, config, c.Root, func(gumbel []float64) { copy(gumbel, noise) })
			expect(t, fmt.Sprint("trace ", count), outcomeOf(got), want)
			count++
		}
	}
	expect(t, "traces", count, 24)
}

type storedSearch struct {
	Algorithm struct {
		Considered int `json:"max_num_considered_actions"`
		Transform  struct {
			VisitOffset float64 `json:"maxvisit_init"`
			ValueScale  float64 `json:"value_scale"`
			Rescale     bool    `json:"rescale_values"`
		} `json:"qtransform_kwargs"`
	} `json:"algorithm_config"`
	Env  struct{ Discount float32 } `json:"env_config"`
	Tree storedNode
}

type storedNode struct {
	Children []storedNode `json:"child_stats"`
	Prior    float64
	Reward   float32
	Value    float32 `json:"raw_value_view"`
	Mean     float64 `json:"value_view"`
	Visit    int
}

// replay adds a stored subtree to m and to want, and returns its state. The
// actions that mctx left unvisited lead to the root.
func replay(m *mdp, want map[string]stats, n storedNode, path string, discount float32) int {
	want[path] = stats{n.Visit, n.Mean}
	state, actions := len(m.Value), len(n.Children)
	m.Value = append(m.Value, n.Value)
	m.Next, m.Invalid = append(m.Next, make([]int, actions)), append(m.Invalid, make([]int, actions))
	for _, table := range []*[][]float32{&m.Reward, &m.Discount, &m.Logits} {
		*table = append(*table, make([]float32, actions))
	}
	for a, c := range n.Children {
		m.Reward[state][a], m.Discount[state][a], m.Logits[state][a] = c.Reward, discount, float32(math.Log(c.Prior))
		if c.Visit > 0 {
			next := replay(m, want, c, below(path, a), discount)
			m.Next[state][a] = next
		}
	}
	return state
}

func TestMctxTrees(t *testing.T) {
	for _, name := range []string{"gumbel_muzero_tree.json", "gumbel_muzero_reward_tree.json"} {
		stored := load[storedSearch](t, name)
		m, want := new(mdp), map[string]stats{}
		root := replay(m, want, stored.Tree, "", stored.Env.Discount)
		transform := stored.Algorithm.Transform
		got := searched(t, m, search.Config{
			Simulations: stored.Tree.Visit - 1,
			Considered:  stored.Algorithm.Considered,
			VisitOffset: transform.VisitOffset,
			ValueScale:  transform.ValueScale,
			RawValues:   !transform.Rescale,
		}, root, nil)
		expect(t, name, nodesOf(got.Root(), ""), want)
	}
}
