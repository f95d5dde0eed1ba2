package reasoning

import (
	"math"

	"github.com/gestalt/gestalt/env/oddone"
	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/nn/contrastive"
)

// The concepts that labels teach. The first ten are those of [raven.Panel.Traits]:
// five attributes of each of two components. Other kinds of panel reuse them.
const (
	typeTrait = iota
	sizeTrait
	colorTrait
	numberTrait
	positionTrait
	secondComponent

	kindTrait  = raven.NumTraits // a RAVEN configuration, or one of the kinds below
	numTraits  = kindTrait + 1
	traitWidth = 10
)

var traitNames = []string{"type", "size", "colour", "number", "position",
	"second type", "second size", "second colour", "second number", "second position", "kind"}

const (
	pgmKind = int(raven.NumConfigs) + iota
	figureKind
	sceneKind
)

// A shape in a cell is labelled with its type, size and colour, each one of so many levels.
const shapeAttributes, shapeLevels = 3, 32

// labels are what a generator knows of one panel. No rule is among them.
type labels struct {
	traits [numTraits][traitWidth]float32 // from 0 to 1
	shapes []cellShape
}

// A cellShape is a small shape, and the cell of the encoder that sees it best.
type cellShape struct {
	cell   int
	levels [shapeAttributes]int
}

func labelsOf(p panel) (l labels) {
	switch p := p.(type) {
	case raven.Panel:
		l.raven(p)
	case pgm.Panel:
		l.pgm(p)
	case oddone.Figure:
		l.figure(p)
	case scene:
		class := 2*(p.problem-1) + p.class
		l.traits[kindTrait][sceneKind], l.traits[class/traitWidth][class%traitWidth] = 1, 1
	}
	return l
}

// ravenPlaces gives the cell of each place, and which of three scales its shapes
// have. The first place, which fills the panel, has none.
var ravenPlaces = [raven.NumPlaces]struct{ cell, scale int }{
	1: {0, 0}, {2, 0}, {6, 0}, {8, 0},
	5: {0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}, {6, 1}, {7, 1}, {8, 1},
	14: {3, 0}, {5, 0}, {1, 0}, {7, 0},
	18: {0, 2}, {2, 2}, {6, 2}, {8, 2},
}

func (l *labels) raven(p raven.Panel) {
	l.traits[kindTrait][p.Config] = 1
	for i, trait := range p.Traits() {
		copy(l.traits[i][:], trait[:])
	}
	for place, e := range p.Labels() {
		if at := ravenPlaces[place]; place > 0 && e.Type != raven.Absent {
			l.shapes = append(l.shapes, cellShape{at.cell, [...]int{int(e.Type), at.scale*raven.NumSizes + int(e.Size), int(e.Color)}})
		}
	}
}

// pgm marks which levels occur, since PGM's rules are about sets. Lines are the second component.
func (l *labels) pgm(p pgm.Panel) {
	t := &l.traits
	t[kindTrait][pgmKind] = 1
	for slot, s := range p.Shapes[:contrastive.Cells] {
		if s.Present {
			t[typeTrait][s.Type], t[sizeTrait][s.Size], t[colorTrait][s.Color] = 1, 1, 1
			t[numberTrait][len(l.shapes)], t[positionTrait][slot] = 1, 1
			l.shapes = append(l.shapes, cellShape{slot, [...]int{ // after RAVEN's levels
				raven.NumTypes + int(s.Type), 3*raven.NumSizes + int(s.Size), raven.NumColors + int(s.Color)}})
		}
	}
	for kind, line := range p.Lines {
		if line.Present {
			t[secondComponent+typeTrait][kind], t[secondComponent+colorTrait][line.Color] = 1, 1
		}
	}
}

// figure has more shapes than a trait has values, so it marks two for each. The
// angle takes the place of position, with multiples that symmetric shapes still show.
func (l *labels) figure(f oddone.Figure) {
	const half = traitWidth / 2
	t := &l.traits
	t[kindTrait][figureKind], t[sizeTrait][f.Size], t[colorTrait][f.Shade] = 1, 1, 1
	t[typeTrait][f.Shape%half], t[typeTrait][half+(f.Shape+f.Shape/half)%half] = 1, 1
	for i, multiple := range []int{1, 2, 4} {
		sin, cos := math.Sincos(float64(multiple*f.Angle) * math.Pi / 180)
		t[positionTrait][2*i], t[positionTrait][2*i+1] = float32(1+sin)/2, float32(1+cos)/2
	}
}
