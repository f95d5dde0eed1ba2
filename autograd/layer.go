package autograd

import (
	"time"

	"github.com/gestalt/gestalt/tensor"
)

// A Hook watches every layer: once when its output is ready, and once more when
// Backward has been through it. Inner layers report before the ones around them.
type Hook func(Event)

// An Event is what a [Hook] sees. Its tensors are valid only during the call.
type Event struct {
	Path    string // such as "decoder.blocks.1.attn"
	Output  *tensor.Tensor
	Grad    *tensor.Tensor // the output's gradient; nil on the way forward
	Elapsed time.Duration  // includes inner layers and their hooks
}

// Layer runs forward as the layer with the given path. In [Infer] mode, all that
// forward puts on the tape is freed when it returns, except its result.
func (t *Tape) Layer(path string, forward func() *Var) *Var {
	start := t.arena.Mark()
	var y *Var
	if t.Hook == nil {
		y = forward()
	} else {
		y = t.watch(path, forward)
	}
	if t.mode == Infer {
		t.arena.ReleaseSince(start, y.value)
	}
	return y
}

func (t *Tape) watch(path string, forward func() *Var) *Var {
	event, start := Event{Path: path}, time.Now()
	t.edge(func() {
		if event.Grad != nil {
			event.Elapsed = time.Since(start)
			t.Hook(event)
			t.arena.Release(event.Grad)
		}
	})
	y := forward()
	event.Output, event.Elapsed = y.value, time.Since(start)
	t.Hook(event)
	t.edge(func() {
		if y.grad != nil {
			event.Grad, start = t.clone(y.grad), time.Now() // the layer's last op may overwrite it
		}
	})
	return y
}

// edge has Backward call f when it comes to this point of the tape.
func (t *Tape) edge(f func()) {
	if t.mode != Infer {
		t.nodes = append(t.nodes, node{backward: func(*tensor.Tensor) { f() }})
	}
}
