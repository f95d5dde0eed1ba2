package search

import (
	"math"
	"math/bits"
	"slices"
)

// A candidate is a root action that takes part in sequential halving.
type candidate struct {
	index int     // into the root's Actions
	score float64 // noise + logit
}

// halving shares a budget of simulations among the root's actions. It runs in
// phases of equal cost, each a number of rounds that visit every survivor
// once, and each with half the survivors of the last.
type halving struct {
	// candidates[:done] have had their visit in this round, and
	// candidates[done:alive] compete for the width - done that remain.
	candidates         []candidate
	done, alive, width int

	rounds      int // left in this phase
	perPhase    int // simulations
	spent, left int // simulations

	history []round // only with Config.Trace
}

// start samples the candidates without replacement, as the top of noise + logit.
func (h *halving) start(config *Config, logits []float32, gumbel []float64) {
	width := min(config.Considered, len(logits))
	top := h.candidates[:0]
	for i, logit := range logits {
		score := float64(logit) + config.GumbelScale*gumbel[i]
		if len(top) == width {
			if score <= top[width-1].score {
				continue
			}
			top = top[:width-1]
		}
		rank := len(top)
		for rank > 0 && score > top[rank-1].score {
			rank--
		}
		top = slices.Insert(top, rank, candidate{i, score})
	}
	*h = halving{candidates: top, alive: width}
	if width > 0 {
		phases := max(1, bits.Len(uint(width-1)))
		h.left, h.perPhase = config.Simulations, config.Simulations/phases
		h.startPhase(width)
	}
}

func (h *halving) startPhase(width int) {
	h.width, h.rounds = width, max(1, h.perPhase/width)
}

// next returns the candidates to visit now, one simulation each. Their
// subtrees are disjoint, so the visits may share a batch. That is the rest of
// the round if no result can change who is in it; otherwise it is only the
// leader, which the caller names by its position in a slice.
func (h *halving) next(leader func([]candidate) int) []candidate {
	waiting := h.candidates[h.done:h.alive]
	count := min(h.width-h.done, h.left)
	if count < len(waiting) && h.spent > 0 {
		best := leader(waiting)
		waiting[0], waiting[best] = waiting[best], waiting[0]
		count = 1
	}
	h.done += count
	h.spent += count
	h.left -= count
	if h.done == h.width {
		h.done, h.alive = 0, h.width
		if h.rounds--; h.rounds == 0 {
			h.startPhase(min(h.width, max(2, h.width/2)))
		}
	}
	return waiting[:count]
}

// finalists returns the most visited candidates.
func (h *halving) finalists() []candidate {
	if h.done > 0 {
		return h.candidates[:h.done]
	}
	return h.candidates[:h.alive]
}

// leader returns the position of the candidate with the highest noise + logit + σ(q).
func (t *Tree[S, A]) leader(candidates []candidate) int {
	sigma := t.root.sigma(&t.searcher.config)
	best, highest := 0, math.Inf(-1)
	for i, c := range candidates {
		bonus := sigma.unvisited
		if child := t.root.childAt(c.index); child != nil {
			bonus = sigma.of(child.Q())
		}
		if score := c.score + bonus; score > highest || score == highest && c.index < candidates[best].index {
			best, highest = i, score
		}
	}
	return best
}
