package search

import "context"

// A Model is all that the search knows of a problem with states S and actions A.
type Model[S any, A comparable] interface {
	// Step returns the state that a legal action leads to, the reward for
	// taking it, and the discount on all that follows: 1 for a plain sum, -1
	// when the turn passes to an opponent. It must leave state as it is, and
	// may be called from several goroutines at once.
	Step(state S, action A) (next S, reward, discount float32)

	// Evaluate fills in a batch of leaves, and keeps no reference to them.
	// It is called from the goroutine that called [Searcher.Run].
	Evaluate(ctx context.Context, leaves []*Leaf[S, A]) error
}

// A Leaf is a state with a model's opinion of it. The search sets State and
// [Model.Evaluate] sets the rest. The slices arrive empty, with the capacity
// of an earlier use: append to them, since the search will recycle them.
//
// A leaf without actions, be it a finished game or a dead end, is terminal.
// It is evaluated once, and its Value counts again at every visit.
type Leaf[S any, A comparable] struct {
	State   S
	Value   float32   // the expected return from State on
	Actions []A       // the legal actions; ties go to the earlier
	Logits  []float32 // the finite, unnormalised log prior of each action
}
