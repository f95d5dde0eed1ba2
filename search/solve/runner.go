package solve

import (
	"image"
	"slices"
	"sync"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/tensor"
)

// panelsPerTask fills the kernels' tiles, yet keeps a task's activations in cache.
const panelsPerTask = 16

// A runner shares a network's work among the cores.
type runner struct{ workspaces sync.Pool }

// A workspace is the memory of one task.
type workspace struct {
	*autograd.Tape
	pixels []float32
}

func newRunner(b tensor.Backend) *runner {
	return &runner{sync.Pool{New: func() any { return &workspace{Tape: autograd.NewTape(b, autograd.Infer)} }}}
}

// each runs n tasks in parallel, each in an empty workspace.
func (r *runner) each(n int, task func(w *workspace, i int)) {
	kernels.Parallel(n, func(i int) {
		w := r.workspaces.Get().(*workspace)
		task(w, i)
		w.Reset()
		r.workspaces.Put(w)
	})
}

// ink returns panels as a network's input, [panels, side, side, 1].
func (w *workspace) ink(panels []*image.Gray, side int) *autograd.Var {
	area := side * side
	w.pixels = slices.Grow(w.pixels[:0], len(panels)*area)[:len(panels)*area]
	for i, panel := range panels {
		puzzle.Ink(w.pixels[i*area:][:area], side, panel)
	}
	return w.Input(w.pixels, len(panels), side, side, 1)
}

// encodings holds what a network made of each panel.
type encodings[T int | float32] map[*image.Gray][]T

// encode runs a network once on each panel, however often that panel is listed.
// The network returns as many values for one panel as for another.
func encode[T int | float32](r *runner, panels []*image.Gray, network func(*workspace, []*image.Gray) []T) encodings[T] {
	encoded := encodings[T]{}
	var distinct []*image.Gray
	for _, panel := range panels {
		if _, seen := encoded[panel]; !seen {
			encoded[panel], distinct = nil, append(distinct, panel)
		}
	}
	tasks := slices.Collect(slices.Chunk(distinct, panelsPerTask))
	results := make([][]T, len(tasks))
	r.each(len(tasks), func(w *workspace, i int) { results[i] = network(w, tasks[i]) })
	for i, task := range tasks {
		size := len(results[i]) / len(task)
		for j, panel := range task {
			encoded[panel] = results[i][j*size:][:size]
		}
	}
	return encoded
}

// of joins the encodings of some panels.
func (e encodings[T]) of(panels []*image.Gray) (joined []T) {
	for _, panel := range panels {
		joined = append(joined, e[panel]...)
	}
	return joined
}
