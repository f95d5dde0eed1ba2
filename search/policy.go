package search

import (
	"math"
	"slices"
)

// choose picks the action at a node below the root: the one whose share of the
// visits lags most behind the improved policy. It returns the action's index,
// or none at a terminal node, and its child if it has one.
func (n *Node[S, A]) choose(config *Config) (index int, child *Node[S, A]) {
	index = n.untried.best(n.Logits)
	if n.child == nil {
		return index, nil
	}
	sigma := n.sigma(config)
	top := math.Inf(-1)
	for c := n.child; c != nil; c = c.sibling {
		c.weight = c.logit + sigma.of(c.Q())
		top = max(top, c.weight)
	}

	sum, lag := 0.0, math.Inf(-1)
	if index != none {
		improved := float64(n.Logits[index]) + sigma.unvisited
		if improved >= top {
			return index, nil // both the likeliest and the least visited
		}
		sum, lag = n.untried.total(n.Logits, sigma.unvisited-top), exp(improved-top)
	}
	for c := n.child; c != nil; c = c.sibling {
		c.weight = exp(c.weight - top)
		sum += c.weight
	}
	// Lags are in units of 1/sum, which saves normalising the weights.
	perVisit := sum / sigma.visits
	for c := n.child; c != nil; c = c.sibling {
		if l := c.weight - perVisit*float64(c.visits); l > lag || l == lag && c.index < index {
			lag, index, child = l, c.index, c
		}
	}
	return index, child
}

// AppendPolicy appends the improved policy, softmax(logit + σ(q)), to dst: one
// probability for each of the root's Actions. It is the target on which to
// train the model's logits.
func (t *Tree[S, A]) AppendPolicy(dst []float32) []float32 {
	root := t.root
	start := len(dst)
	dst = append(dst, root.Logits...)
	policy := dst[start:]
	if len(policy) == 0 {
		return dst
	}
	sigma := root.sigma(&t.searcher.config)
	for c := root.child; c != nil; c = c.sibling {
		policy[c.index] += float32(sigma.of(c.Q()) - sigma.unvisited)
	}
	top, sum := float64(slices.Max(policy)), 0.0
	for i, logit := range policy {
		weight := exp(float64(logit) - top)
		policy[i] = float32(weight)
		sum += weight
	}
	scale := float32(1 / sum)
	for i := range policy {
		policy[i] *= scale
	}
	return dst
}
