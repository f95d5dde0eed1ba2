package search_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/gestalt/gestalt/search"
)

// nim is the game in which two players take turns to remove one to three
// stones, and whoever takes the last one wins.
type nim struct{}

func (nim) Step(stones, take int) (next int, reward, discount float32) {
	return stones - take, 0, -1 // the opponent's gain is our loss
}

func (nim) Evaluate(_ context.Context, leaves []*search.Leaf[int, int]) error {
	for _, leaf := range leaves {
		if leaf.State == 0 {
			leaf.Value = -1 // the player to move has lost
		}
		for take := 1; take <= min(3, leaf.State); take++ {
			leaf.Actions = append(leaf.Actions, take)
			leaf.Logits = append(leaf.Logits, 0)
		}
	}
	return nil
}

// The search finds the winning strategy: leave a multiple of four.
func Example() {
	config := search.DefaultConfig()
	config.Simulations = 400
	searcher := search.New(nim{}, config)
	noise := search.Gumbel(rand.New(rand.NewPCG(1, 2)))

	tree := searcher.NewTree(10)
	for tree.Root().State > 0 {
		if err := searcher.Run(context.Background(), noise, tree); err != nil {
			log.Fatal(err)
		}
		fmt.Println("take", tree.Action(), "of", tree.Root().State)
		tree.Advance(tree.Action())
	}
	// Output:
	// take 2 of 10
	// take 1 of 8
	// take 3 of 7
	// take 1 of 4
	// take 3 of 3
}
