package tour

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gestalt/gestalt/search"
)

func Example_gumbelMax() {
	prior, noise := []float64{0.6, 0.3, 0.1}, search.Gumbel(seeded())
	scores, wins := make([]float64, 3), make([]float64, 3)
	for range 100_000 {
		noise(scores)
		for a, p := range prior {
			scores[a] += math.Log(p)
		}
		wins[slices.Index(scores, slices.Max(scores))] += 1.0 / 100_000
	}
	fmt.Printf("%.2f\n", wins)
	// Output: [0.60 0.30 0.10]
}

// doors is a game of one move. Door d hides d/8, but the prior prefers low doors.
type doors struct{}

func (doors) Step(_, door int) (next int, reward, discount float32) { return door, 0, 1 }

func (doors) Evaluate(_ context.Context, leaves []*search.Leaf[int, int]) error {
	for _, leaf := range leaves {
		leaf.Value = float32(leaf.State) / 8
		for door := 1; door <= 8 && leaf.State == 0; door++ {
			leaf.Actions, leaf.Logits = append(leaf.Actions, door), append(leaf.Logits, -0.3*float32(door))
		}
	}
	return nil
}

func Example_halving() {
	config := search.DefaultConfig()
	config.Simulations, config.Considered, config.ValueScale, config.Trace = 24, 8, 0.2, true
	searcher := search.New(doors{}, config)
	tree := searcher.NewTree(0)
	check(searcher.Run(context.Background(), search.Gumbel(seeded()), tree))

	for _, c := range tree.Trace().Candidates {
		fmt.Printf("door %d: prior %.2f, noise %+.1f, improved %.2f, visits", c.Action, c.Prior, c.Noise, c.Policy)
		for _, round := range c.Rounds {
			fmt.Print(" ", round.Visits)
		}
		fmt.Println()
	}
	fmt.Println("open door", tree.Action())
	// Output:
	// door 3: prior 0.16, noise +3.3, improved 0.00, visits 1 3
	// door 2: prior 0.21, noise +2.7, improved 0.00, visits 1
	// door 1: prior 0.29, noise +0.5, improved 0.00, visits 1
	// door 7: prior 0.05, noise +0.8, improved 0.19, visits 1 3 7
	// door 6: prior 0.06, noise +0.1, improved 0.05, visits 1 3
	// door 8: prior 0.03, noise +0.6, improved 0.74, visits 1 3 7
	// door 5: prior 0.09, noise -0.5, improved 0.01, visits 1
	// door 4: prior 0.12, noise -0.9, improved 0.00, visits 1
	// open door 8
}
