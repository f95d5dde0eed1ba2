// Tictactoe plugs a new game into Gestalt's search, from a module of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/gestalt/gestalt/search"
)

// A board has a bit for each square: of the player to move, and of the other.
type board struct{ mine, theirs uint16 }

func hasLine(squares uint16) bool {
	for _, line := range []uint16{0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124} {
		if squares&line == line {
			return true
		}
	}
	return false
}

// rules is a search.Model with no network: every move is as likely as another.
type rules struct{}

func (rules) Step(b board, square int) (next board, reward, discount float32) {
	return board{mine: b.theirs, theirs: b.mine | 1<<square}, 0, -1 // their gain is our loss
}

func (rules) Evaluate(_ context.Context, leaves []*search.Leaf[board, int]) error {
	for _, leaf := range leaves {
		if hasLine(leaf.State.theirs) {
			leaf.Value = -1 // and no actions: the game is over
			continue
		}
		for square := range 9 {
			if (leaf.State.mine|leaf.State.theirs)>>square&1 == 0 {
				leaf.Actions, leaf.Logits = append(leaf.Actions, square), append(leaf.Logits, 0)
			}
		}
	}
	return nil
}

// play has the search move first against a random player, and says how it fared.
func play(searcher *search.Searcher[board, int], rng *rand.Rand) string {
	tree := searcher.NewTree(board{})
	for turn := 0; ; turn++ {
		if err := searcher.Run(context.Background(), search.Gumbel(rng), tree); err != nil {
			log.Fatal(err)
		}
		switch root := tree.Root(); {
		case root.Value < 0:
			return [2]string{"lost", "won"}[turn%2]
		case len(root.Actions) == 0:
			return "drew"
		case turn%2 == 0:
			tree.Advance(tree.Action())
		default:
			tree.Advance(root.Actions[rng.IntN(len(root.Actions))])
		}
	}
}

func main() {
	config := search.DefaultConfig()
	config.Simulations = 500
	searcher, rng, results := search.New(rules{}, config), rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 50 {
		results[play(searcher, rng)]++
	}
	fmt.Printf("Against random moves, the search won %d, drew %d and lost %d.\n", results["won"], results["drew"], results["lost"])
}
