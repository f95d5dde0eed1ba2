package search

import (
	"cmp"
	"slices"
)

// A Trace tells how a run chose its move. It shares no memory with the tree.
type Trace[A comparable] struct {
	Legal      int            `json:"legal"`      // actions at the root
	Value      float64        `json:"value"`      // the model's estimate of the root
	Mean       float64        `json:"mean"`       // the search's
	Candidates []Candidate[A] `json:"candidates"` // by falling noise + logit
	Chosen     int            `json:"chosen"`     // into Candidates
}

// A Candidate is a root action that entered sequential halving.
type Candidate[A comparable] struct {
	Action A       `json:"action"`
	Prior  float64 `json:"prior"` // softmax(logit), over all the legal actions
	Logit  float64 `json:"logit"`
	Noise  float64 `json:"noise"`  // already scaled by Config.GumbelScale
	Policy float64 `json:"policy"` // as in [Tree.AppendPolicy]

	// Rounds has its standing at the end of each halving round that it took
	// part in. The best half by Score go on to the next.
	Rounds []Standing `json:"rounds"`
}

// A Standing is what the search knew of a candidate at some time.
type Standing struct {
	Visits int     `json:"visits"` // with those kept by [Tree.Advance]
	Q      float64 `json:"q"`
	Score  float64 `json:"score"` // noise + logit + σ(q)
}

// A round is all the phases of halving that have one width.
type round struct {
	width     int
	standings map[int]Standing // of those visited in it, by index into the root's Actions
}

// note enters candidates that are about to be visited into the round of that width.
func (t *Tree[S, A]) note(width int, visiting []candidate) {
	h := &t.halving
	if len(h.history) == 0 || h.history[len(h.history)-1].width != width {
		t.settleRound()
		h.history = append(h.history, round{width, map[int]Standing{}})
	}
	for _, c := range visiting {
		h.history[len(h.history)-1].standings[c.index] = Standing{}
	}
}

// settleRound brings the standings of the latest round up to date.
func (t *Tree[S, A]) settleRound() {
	history := t.halving.history
	if len(history) == 0 {
		return
	}
	standings, sigma := history[len(history)-1].standings, t.root.sigma(&t.searcher.config)
	for _, c := range t.halving.candidates {
		if child := t.root.childAt(c.index); child == nil {
			delete(standings, c.index) // the run stopped before its visit
		} else if _, entered := standings[c.index]; entered {
			standings[c.index] = Standing{child.visits, child.Q(), c.score + sigma.of(child.Q())}
		}
	}
}

// Trace reports on the last run. It panics without Config.Trace, and where
// [Tree.Action] does.
func (t *Tree[S, A]) Trace() Trace[A] {
	if !t.searcher.config.Trace {
		panic("search: Trace needs Config.Trace")
	}
	root, move, policy := t.root, t.Action(), t.AppendPolicy(nil)
	t.settleRound()
	top, total := float64(slices.Max(root.Logits)), 0.0
	for _, logit := range root.Logits {
		total += exp(float64(logit) - top)
	}
	ranked := slices.SortedFunc(slices.Values(t.halving.candidates), func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.index, b.index))
	})

	trace := Trace[A]{Legal: len(root.Actions), Value: float64(root.Value), Mean: root.mean}
	for i, c := range ranked {
		logit := float64(root.Logits[c.index])
		entry := Candidate[A]{root.Actions[c.index], exp(logit-top) / total, logit, c.score - logit, float64(policy[c.index]), []Standing{}}
		for _, r := range t.halving.history {
			if standing, entered := r.standings[c.index]; entered {
				entry.Rounds = append(entry.Rounds, standing)
			}
		}
		if trace.Candidates = append(trace.Candidates, entry); entry.Action == move {
			trace.Chosen = i
		}
	}
	return trace
}
