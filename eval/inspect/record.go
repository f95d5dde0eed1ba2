package inspect

import (
	"time"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// timedPasses is how many passes the fastest is taken from.
const timedPasses = 5

// Record traces any network, whose weights are params. The gradients are those
// of the sum of forward's result. It calls forward several times, on a tape in
// [autograd.Probe] mode: first to copy everything, and then to time it.
func Record(b tensor.Backend, params nn.Params, forward func(*autograd.Tape) *autograd.Var) *Trace {
	r := &recorder{Trace: newTrace(), meter: &meter{Backend: b}, params: map[*tensor.Tensor]*nn.Param{},
		nodeOf: map[*autograd.Var]*node{}, results: map[*autograd.Var]*result{}}
	for _, p := range params {
		r.params[p.Value] = p
	}
	t := autograd.NewTape(r.meter, autograd.Probe)
	run := func(hook autograd.Hook) {
		t.Reset()
		t.Hook = hook
		if y := t.Layer("", func() *autograd.Var { return forward(t) }); y.NeedsGrad() {
			t.Hook = nil // the sum is no part of the network
			sum := y.Sum()
			t.Hook = hook
			t.Backward(sum)
		}
	}
	run(r.see)
	for _, p := range params {
		r.addWeight(p, t.Grad(p.Value))
	}
	for _, e := range fastest(run) {
		for l := r.at(e.Path); l != nil; l = l.parent {
			l.cost(e.Backward).Seconds += e.Elapsed.Seconds()
		}
	}
	r.finish(r.root)
	return r.Trace
}

// fastest returns the layers' events in the fastest of some passes.
func fastest(run func(autograd.Hook)) (best []autograd.Event) {
	var least time.Duration
	for range timedPasses {
		var events []autograd.Event
		var total time.Duration
		run(func(e autograd.Event) {
			if e.Op == "" {
				events, total = append(events, e), total+e.Elapsed
			}
		})
		if best == nil || total < least {
			best, least = events, total
		}
	}
	return best
}

// A recorder fills a trace from a hook's events.
type recorder struct {
	*Trace
	meter   *meter
	params  map[*tensor.Tensor]*nn.Param
	nodeOf  map[*autograd.Var]*node
	results map[*autograd.Var]*result
}

// A result is a layer's output. Layers that end with the same op share one.
type result struct {
	output   Array
	gradient *Array
}

func (r *recorder) see(e autograd.Event) {
	switch layer := r.at(e.Path); {
	case e.Op != "":
		r.seeOp(layer, e)
	case e.Backward:
		r.results[e.Output].gradient = new(copyOf(e.Grad, imageOrRows))
	default:
		if r.results[e.Output] == nil {
			r.results[e.Output] = &result{output: copyOf(e.Output.Value(), imageOrRows)}
		}
		layer.Calls++
		for l := layer; l != nil; l = l.parent {
			if l == layer || l.Calls == 0 { // a mere group takes the output of its last layer
				l.result = r.results[e.Output]
			}
		}
	}
}

func (r *recorder) seeOp(layer *Layer, e autograd.Event) {
	flops, attended := r.meter.take()
	for l := layer; l != nil; l = l.parent {
		l.cost(e.Backward).FLOPs += flops
	}
	if e.Backward {
		return
	}
	if attended != nil {
		layer.attention = new(attentionMap(r.meter.Backend, *attended))
	}
	op := &node{label: e.Op, role: opRole}
	for _, x := range e.Inputs {
		op.inputs = append(op.inputs, r.source(x, layer))
	}
	r.addNode(op, e.Output, layer)
}

// source returns the op that made x, or else a leaf for it in the layer that uses it.
func (r *recorder) source(x *autograd.Var, user *Layer) *node {
	if r.nodeOf[x] == nil {
		leaf := &node{label: "input", role: inputRole}
		if p := r.params[x.Value()]; p != nil {
			_, name := split(p.Name)
			leaf = &node{label: name, role: weightRole}
		}
		r.addNode(leaf, x, user)
	}
	return r.nodeOf[x]
}

func (r *recorder) addNode(n *node, x *autograd.Var, layer *Layer) {
	n.id, n.layer, n.shape, n.tracked = len(r.nodeOf), layer, x.Shape(), x.NeedsGrad()
	r.nodeOf[x], layer.nodes = n, append(layer.nodes, n)
}

func (r *recorder) addWeight(p *nn.Param, gradient *tensor.Tensor) {
	path, name := split(p.Name)
	layer, count := r.at(path), nn.Params{p}.Count()
	layer.Params += count
	for l := layer; l != nil; l = l.parent {
		l.TotalParams += count
	}
	layer.weights = append(layer.weights, namedArray{name, copyOf(p.Value, filterOrRows)})
	if gradient != nil {
		layer.weights = append(layer.weights, namedArray{name + ".gradient", copyOf(gradient, filterOrRows)})
	}
}
