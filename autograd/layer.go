package autograd

import (
	"slices"
	"time"

	"github.com/gestalt/gestalt/tensor"
)

// A Hook watches every op and every layer: once when its output is ready, and
// once more when Backward has been through it. Ops and inner layers report before
// the layer around them. A tape with no hook does none of this bookkeeping.
type Hook func(Event)

// An Event is what a [Hook] sees. Its values are valid only during the call.
type Event struct {
	// Path names a layer, such as "decoder.blocks.1.attn". For an op it is the
	// innermost layer around it, and empty if there is none.
	Path     string
	Op       string // such as "Linear"; empty if the event is about a whole layer
	Backward bool
	Output   *Var

	// An op has Inputs. On the way back it has just added to their [Var.Grad].
	Inputs []*Var

	// A layer has Grad, its output's gradient, on the way back.
	Grad *tensor.Tensor
	// Elapsed is a layer's own time, without its inner layers and the hook.
	Elapsed time.Duration
}

// watcher is what a tape remembers for its hook.
type watcher struct {
	path    string        // of the layer that is running
	claimed time.Duration // all the time spent in the hook, or reported to it
}

// Layer runs forward as the layer with the given path. In [Infer] mode, all that
// forward puts on the tape is freed when it returns, except its result.
func (t *Tape) Layer(path string, forward func() *Var) *Var {
	start := t.arena.Mark()
	var y *Var
	if t.Hook == nil {
		y = forward()
	} else {
		y = t.watchLayer(path, forward)
	}
	if t.mode == Infer {
		t.arena.ReleaseSince(start, y.value)
	}
	return y
}

func (t *Tape) watchLayer(path string, forward func() *Var) *Var {
	defer func(outer string) { t.watcher.path = outer }(t.watcher.path)
	t.watcher.path = path
	event, start := Event{Path: path}, t.clock()
	t.edge(func() {
		if event.Grad != nil {
			event.Backward, event.Elapsed = true, t.clock().Sub(start)
			t.report(event)
			t.arena.Release(event.Grad)
		}
	})
	y := forward()
	event.Output, event.Elapsed = y, t.clock().Sub(start)
	t.report(event)
	t.edge(func() {
		if y.grad != nil {
			event.Grad, start = t.clone(y.grad), t.clock() // the layer's last op may overwrite it
		}
	})
	return y
}

// watchOp reports an op, and returns a backward function that reports it again.
func (t *Tape) watchOp(op string, y *Var, inputs []*Var, backward func(*tensor.Tensor)) func(*tensor.Tensor) {
	given := slices.DeleteFunc(slices.Clone(inputs), func(x *Var) bool { return x == nil })
	event := Event{Path: t.watcher.path, Op: op, Output: y, Inputs: given}
	t.report(event)
	return func(dy *tensor.Tensor) {
		backward(dy)
		event.Backward = true
		t.report(event)
	}
}

func (t *Tape) report(e Event) {
	if t.Hook == nil { // it was removed between the way forward and the way back
		return
	}
	t.backend.Wait()
	start := time.Now()
	t.Hook(e)
	t.watcher.claimed += e.Elapsed + time.Since(start)
}

// clock stands still for claimed time, so that a layer measures only its own.
func (t *Tape) clock() time.Time {
	t.backend.Wait()
	return time.Now().Add(-t.watcher.claimed)
}

// edge has Backward call f when it comes to this point of the tape.
func (t *Tape) edge(f func()) {
	if t.mode != Infer {
		t.nodes = append(t.nodes, node{backward: func(*tensor.Tensor) { f() }})
	}
}
