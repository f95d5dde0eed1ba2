package search

import (
	"fmt"
	"slices"
)

// A Tree is the search from one state. It recycles its nodes, so a tree that
// is kept from move to move and from game to game stops allocating.
type Tree[S any, A comparable] struct {
	searcher *Searcher[S, A]
	root     *Node[S, A]
	halving  halving
	pending  []*Node[S, A] // awaiting evaluation, and not yet linked from their parents
	free     []*Node[S, A]
}

// NewTree returns a tree that holds only the given state.
func (s *Searcher[S, A]) NewTree(state S) *Tree[S, A] {
	t := &Tree[S, A]{searcher: s}
	t.root = t.newNode(state)
	return t
}

// Root returns the root, whose [Node.Mean] is the search's value of its state.
// A root that no run has evaluated has no visits and holds only its State.
func (t *Tree[S, A]) Root() *Node[S, A] { return t.root }

// Action returns the move that the last run chose. It panics if the root is
// terminal or has not been searched.
func (t *Tree[S, A]) Action() A {
	finalists := t.halving.finalists()
	if len(finalists) == 0 {
		panic("search: Action of a root that is terminal or has not been searched")
	}
	return t.root.Actions[finalists[t.leader(finalists)].index]
}

// Reset empties the tree and roots it at state.
func (t *Tree[S, A]) Reset(state S) { t.replaceRoot(t.newNode(state)) }

// Advance plays one of the root's Actions and keeps the subtree below it, so
// that the next run adds to what is known. It panics on any other action.
func (t *Tree[S, A]) Advance(action A) {
	index := slices.Index(t.root.Actions, action)
	if index < 0 {
		panic(fmt.Sprintf("search: Advance by %v, which is not among the root's %d actions", action, len(t.root.Actions)))
	}
	child := t.root.childAt(index)
	if child == nil {
		child = t.step(t.root, index)
	}
	t.replaceRoot(child)
}

func (t *Tree[S, A]) replaceRoot(root *Node[S, A]) {
	t.release(t.root, root)
	root.parent, root.sibling = nil, nil
	t.root, t.halving = root, halving{candidates: t.halving.candidates}
}

// release recycles n and its descendants, except for the subtree at keep.
func (t *Tree[S, A]) release(n, keep *Node[S, A]) {
	if n == keep {
		return
	}
	for c := n.child; c != nil; c = c.sibling {
		t.release(c, keep)
	}
	t.free = append(t.free, n)
}

func (t *Tree[S, A]) newNode(state S) *Node[S, A] {
	if len(t.free) == 0 {
		t.free = append(t.free, new(Node[S, A]))
	}
	n := t.free[len(t.free)-1]
	t.free = t.free[:len(t.free)-1]
	*n = Node[S, A]{
		Leaf:    Leaf[S, A]{State: state, Actions: n.Actions[:0], Logits: n.Logits[:0]},
		untried: allUntried(),
	}
	return n
}

// step returns a new, unevaluated node for one of the parent's actions.
func (t *Tree[S, A]) step(parent *Node[S, A], index int) *Node[S, A] {
	state, reward, discount := t.searcher.model.Step(parent.State, parent.Actions[index])
	n := t.newNode(state)
	n.parent, n.index, n.reward, n.discount = parent, index, float64(reward), float64(discount)
	return n
}
