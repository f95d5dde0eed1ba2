package reasoning

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/internal/memory"
	"github.com/gestalt/gestalt/kernels"
)

// A batch is lessons from several sources.
type batch struct {
	groups []group
	panels []panel // of every lesson, in order
}

// A group is the lessons of one source, which all have one shape.
type group struct {
	source
	lessons     []lesson
	first, size int // its range of the batch's panels
}

// newBatch draws lessons or, if singles, one panel in place of each. Each has
// its own random stream, so the batch does not depend on the number of threads.
func newBatch(rng *rand.Rand, portions []portion, singles bool) (b batch, err error) {
	for _, p := range portions {
		g := group{source: p.source, lessons: make([]lesson, p.count), first: len(b.panels)}
		seed, figures, failures := rng.Uint64(), pick(rng, figureCounts), make([]error, p.count)
		kernels.Parallel(p.count, func(i int) {
			rng, l := rand.New(rand.NewPCG(seed, uint64(i))), &g.lessons[i]
			if singles && p.single != nil {
				l.panels = []panel{p.single(rng)}
			} else if *l, failures[i] = p.lesson(rng, figures); singles && failures[i] == nil {
				l.panels = []panel{pick(rng, l.panels)}
			}
		})
		for _, l := range g.lessons {
			b.panels = append(b.panels, l.panels...)
		}
		g.size = len(b.panels) - g.first
		b.groups, err = append(b.groups, g), cmp.Or(err, cmp.Or(failures...))
	}
	return b, err
}

// of returns the group's rows of something that has a row for each panel of the batch.
func (g group) of(x *autograd.Var) *autograd.Var { return x.Narrow(0, g.first, g.size) }

// dealt returns the panels in an order that gives each rank's share as many from
// every source, since some take fifty times as long to draw. Restore puts rows back in the batch's order.
func (b batch) dealt(t *autograd.Tape) (panels []panel, restore func(*autograd.Var) *autograd.Var) {
	if t.Team == nil || t.Team.Size() == 1 {
		return b.panels, func(rows *autograd.Var) *autograd.Var { return rows }
	}
	places := make([]int, len(b.panels))
	for rank := range t.Team.Size() {
		for i := rank; i < len(b.panels); i += t.Team.Size() {
			places[i], panels = len(panels), append(panels, b.panels[i])
		}
	}
	return panels, func(rows *autograd.Var) *autograd.Var { return rows.Gather(t.Indices(places, len(places))) }
}

// ink draws panels as a network's input, [panels, side, side, 1].
func (d *data) ink(t *autograd.Tape, panels []panel) *autograd.Var {
	area := d.side * d.side
	d.pixels = memory.Grow(d.pixels[:0], len(panels)*area)[:len(panels)*area]
	kernels.Parallel(len(panels), func(i int) {
		ink := d.pixels[i*area:][:area]
		switch p := panels[i].(type) {
		case raven.Panel:
			d.painter.Ink(ink, p)
		case shrunk:
			d.painter.Ink(ink, p.Panel)
			p.shrink(ink, d.side)
		default:
			puzzle.Ink(ink, d.side, p.Image())
		}
	})
	return t.Input(d.pixels, len(panels), d.side, d.side, 1)
}

// exam returns up to count problems of a source that training never sees. Those
// of matrices from files or from RAVEN's generator have eight candidates, and others a lesson's.
func (d *data) exam(s source, count int) eval.Matrices {
	if d.painter == nil || s.byRows {
		return d.validation(count)
	}
	files := make([]puzzle.File, count)
	for i := range files {
		files[i].Path = fmt.Sprintf("%s validation problem %d", s.name, i)
	}
	return eval.Matrices{Name: s.name, Files: files, Load: func(i int) (puzzle.Problem, error) {
		rng := rand.New(rand.NewPCG(d.validationSeed, uint64(i)))
		l, err := s.lesson(rng, pick(rng, figureCounts))
		p := puzzle.Problem{Task: s.task, Candidates: puzzle.Images(l.panels), Answer: l.odd}
		if s.task != puzzle.OddOneOut {
			p.Context, p.Candidates = p.Candidates[:l.positions-1], p.Candidates[l.positions-1:]
		}
		if s.task == puzzle.SVRT {
			p.Candidates = p.Candidates[:puzzle.SVRTCandidates]
		}
		return p, err
	}}
}
