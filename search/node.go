package search

import "iter"

// A Node is an evaluated state in a [Tree]. It is for reading only, and is
// valid until its tree drops it in [Tree.Advance] or [Tree.Reset].
type Node[S any, A comparable] struct {
	Leaf[S, A]

	// Only visited actions have children, listed from the newest.
	parent, child, sibling *Node[S, A]
	firstLogit             float64 // of the oldest child
	untried                untried

	// The edge from the parent.
	index            int // into the parent's Actions
	logit            float64
	prior            float64 // relative to the oldest sibling's
	reward, discount float64
	weight           float64 // scratch for the parent's softmax

	visits int
	mean   float64
}

// Visits returns the number of returns that [Node.Mean] averages.
func (n *Node[S, A]) Visits() int { return n.visits }

// Mean returns the search's value of the state: the mean of the model's Value
// and the return of every later simulation through the node.
func (n *Node[S, A]) Mean() float64 { return n.mean }

// Q returns the value of the action that leads to the node: its reward plus
// the discounted [Node.Mean].
func (n *Node[S, A]) Q() float64 { return n.reward + n.discount*n.mean }

// Children yields the visited actions and the nodes that they lead to.
func (n *Node[S, A]) Children() iter.Seq2[A, *Node[S, A]] {
	return func(yield func(A, *Node[S, A]) bool) {
		for c := n.child; c != nil && yield(n.Actions[c.index], c); c = c.sibling {
		}
	}
}

// childAt returns the child for Actions[index], or nil if that is unvisited.
func (n *Node[S, A]) childAt(index int) *Node[S, A] {
	c := n.child
	for c != nil && c.index != index {
		c = c.sibling
	}
	return c
}

// adopt links a newly evaluated child.
func (n *Node[S, A]) adopt(c *Node[S, A]) {
	c.logit = float64(n.Logits[c.index])
	if n.child == nil {
		n.firstLogit = c.logit
	}
	c.prior = exp(min(c.logit-n.firstLogit, 600)) // capped so that sums stay finite
	c.sibling, n.child = n.child, c
	n.untried.remove(c.index, n.Logits)
}

// backUp counts a simulation that ends at n, there and in every ancestor.
func (n *Node[S, A]) backUp() {
	for value := float64(n.Value); n != nil; n = n.parent {
		n.visits++
		n.mean += (value - n.mean) / float64(n.visits)
		value = n.reward + n.discount*value
	}
}
