package compose

import (
	"context"
	"maps"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/search"
)

const (
	// deadEnd is the reward when pieces are left that fit nowhere: the least cosine.
	deadEnd = -1
	// laneBatch keeps one pass's activations in a core's cache.
	laneBatch = 16
)

// A goal is a prompt as each network reads it.
type goal struct{ policy, reward []float32 }

// A node is a state on its way to a goal.
type node struct {
	env.State
	goal *goal
}

// An opinion is what the networks make of a node.
type opinion = search.Leaf[node, int]

// nodeKey is the same for nodes that differ only in the order of play.
type nodeKey struct {
	state env.Key
	goal  *goal
}

// An evaluator is the [search.Model] of a composition task. It asks the
// networks about each position once, whichever trees and moves lead to it.
type evaluator struct {
	*Model
	goals map[string]*goal
	known map[nodeKey]*opinion
	lanes []lane
}

// A lane is one core's share of the work. Small networks run faster on a core
// each than split across cores op by op.
type lane struct {
	tape      *autograd.Tape
	positions [laneBatch]policy.Position
	legal     []int
}

func newEvaluator(m *Model) *evaluator {
	e := &evaluator{m, map[string]*goal{}, map[nodeKey]*opinion{}, make([]lane, kernels.Threads())}
	for i := range e.lanes {
		e.lanes[i].tape = autograd.NewTape(m.backend, autograd.Infer)
	}
	return e
}

// root returns the node at which a request starts.
func (e *evaluator) root(r Request) node {
	if e.goals[r.Prompt] == nil {
		t, prompt := e.lanes[0].tape, []string{r.Prompt}
		e.goals[r.Prompt] = &goal{e.Policy.Prompt.Forward(t, prompt).Floats(), e.Reward.Texts(t, prompt).Floats()}
		t.Reset()
	}
	return node{r.Start, e.goals[r.Prompt]}
}

// forget drops the positions of fewer than so many pieces.
func (e *evaluator) forget(pieces int) {
	maps.DeleteFunc(e.known, func(_ nodeKey, o *opinion) bool { return o.State.Len() < pieces })
}

// Step implements [search.Model]. All the reward is the value of the last node.
func (*evaluator) Step(n node, action int) (next node, reward, discount float32) {
	return node{n.Step(action), n.goal}, 0, 1
}

// Evaluate implements [search.Model].
func (e *evaluator) Evaluate(_ context.Context, leaves []*opinion) error {
	var open, finished []*opinion
	opinions := make([]*opinion, len(leaves))
	for i, leaf := range leaves {
		key := nodeKey{leaf.State.Key(), leaf.State.goal}
		if opinions[i] = e.known[key]; opinions[i] != nil {
			continue
		}
		o := &opinion{State: leaf.State, Value: deadEnd}
		opinions[i], e.known[key] = o, o
		if !o.State.Done() {
			open = append(open, o)
		} else if env.Complete(o.State) {
			finished = append(finished, o)
		}
	}
	kernels.Parallel(len(e.lanes), func(i int) {
		for batch := range slices.Chunk(share(open, i, len(e.lanes)), laneBatch) {
			e.lanes[i].propose(e.Model, batch)
		}
		// Counted from the other end, so that the odd one out of each list goes to a different lane.
		for batch := range slices.Chunk(share(finished, len(e.lanes)-1-i, len(e.lanes)), laneBatch) {
			e.lanes[i].judge(e.Reward, batch)
		}
	})
	for i, leaf := range leaves {
		o := opinions[i]
		leaf.Value, leaf.Actions, leaf.Logits = o.Value, append(leaf.Actions, o.Actions...), append(leaf.Logits, o.Logits...)
	}
	return nil
}

// share returns part i of n nearly equal parts.
func share[T any](all []T, i, n int) []T { return all[i*len(all)/n : (i+1)*len(all)/n] }

// propose asks the policy about unfinished figures.
func (l *lane) propose(m *Model, batch []*opinion) {
	defer l.tape.Reset()
	var prompts []float32
	for i, o := range batch {
		l.legal = o.State.Legal(l.legal[:0])
		o.Actions, prompts = slices.Clone(l.legal), append(prompts, o.State.goal.policy...)
		m.Observe(&l.positions[i], o.State.State, l.legal)
	}
	logits, values := m.Policy.Forward(l.tape.Input(prompts, len(batch), len(prompts)/len(batch)), l.positions[:len(batch)])
	rows := logits.Floats()
	for i, value := range values.Floats() {
		batch[i].Value, batch[i].Logits = value, rows[i*logits.Dim(1):][:len(batch[i].Actions)]
	}
}

// judge asks the reward model about finished figures.
func (l *lane) judge(reward *clip.Model, batch []*opinion) {
	defer l.tape.Reset()
	var prompts []float32
	var sketches []Sketch
	for _, o := range batch {
		prompts, sketches = append(prompts, o.State.goal.reward...), append(sketches, SketchOf(o.State.State))
	}
	images := reward.Images(Silhouettes(l.tape, reward.Side(), sketches))
	for i, cosine := range clip.Match(images, l.tape.Input(prompts, len(batch), reward.Width)).Floats() {
		batch[i].Value = cosine
	}
}
