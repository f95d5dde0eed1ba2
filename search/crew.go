package search

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A descent costs in proportion to the number of actions. Waking another core
// pays when the roots hold this many of them for each core.
const actionsPerWorker = 16 << 10

// A crew calls simulate on many trees. Trees are independent, so the results
// do not depend on how many workers share them.
type crew[S any, A comparable] struct {
	trees   []*Tree[S, A]
	claimed atomic.Int64
	busy    sync.WaitGroup
	worker  func() // made once, since a go statement would allocate it each time
}

func (c *crew[S, A]) simulate(trees []*Tree[S, A]) {
	if c.worker == nil {
		c.worker = func() {
			defer c.busy.Done()
			c.work()
		}
	}
	actions := 0
	for _, t := range trees {
		actions += len(t.root.Actions)
	}
	c.trees = append(c.trees[:0], trees...)
	c.claimed.Store(0)
	if workers := min(actions/actionsPerWorker, len(trees)); workers > 1 {
		for range min(workers, runtime.GOMAXPROCS(0)) - 1 {
			c.busy.Add(1)
			go c.worker()
		}
	}
	c.work()
	c.busy.Wait()
}

func (c *crew[S, A]) work() {
	for i := c.claimed.Add(1); i <= int64(len(c.trees)); i = c.claimed.Add(1) {
		c.trees[i-1].simulate()
	}
}
