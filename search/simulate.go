package search

// simulate runs simulations until some wait for the model or none are left.
func (t *Tree[S, A]) simulate() {
	for len(t.pending) == 0 && t.halving.left > 0 {
		width := t.halving.width
		visiting := t.halving.next(t.leader)
		if t.searcher.config.Trace {
			t.note(width, visiting)
		}
		for _, c := range visiting {
			t.descend(c.index)
		}
	}
}

// descend follows a root action down to a new node, which it leaves pending,
// or to a terminal one, whose value it backs up at once.
func (t *Tree[S, A]) descend(index int) {
	config := &t.searcher.config
	n, child := t.root, t.root.childAt(index)
	for depth := 1; child != nil; depth++ {
		n, index, child = child, none, nil
		if depth != config.MaxDepth {
			index, child = n.choose(config)
		}
	}
	if index == none {
		n.backUp()
	} else {
		t.pending = append(t.pending, t.step(n, index))
	}
}

// commit completes the simulations whose leaves the model has evaluated.
func (t *Tree[S, A]) commit() {
	for _, n := range t.pending {
		if n.parent != nil {
			n.parent.adopt(n)
		}
		n.backUp()
	}
	t.pending = t.pending[:0]
}

// abandon forgets the simulations whose leaves the model failed to evaluate.
func (t *Tree[S, A]) abandon() {
	for _, n := range t.pending {
		if n == t.root {
			t.Reset(n.State)
		} else {
			t.release(n, nil)
		}
	}
	t.pending = t.pending[:0]
}
