package pgm

import (
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/internal/chance"
)

// The number of levels of each attribute.
const (
	NumSlots      = 9
	NumSizes      = 10
	NumColors     = 10
	NumShapeTypes = 7
	NumLineTypes  = 6
)

// A Panel is shapes on a 3×3 grid, over lines.
type Panel struct {
	// Shapes holds the slots row by row.
	Shapes [NumSlots]Shape
	// Lines holds the falling and rising diagonals, the vertical, the
	// horizontal, the diamond and the circle.
	Lines [NumLineTypes]Line
}

// A Shape is what a slot holds. The zero Shape is an empty slot.
type Shape struct {
	Present bool
	Type    uint8 // circle, triangle, square, pentagon, hexagon, octagon or star
	Size    uint8 // small to large
	Color   uint8 // light to black
}

// A Line is one of the panel's lines. The zero Line is not drawn.
type Line struct {
	Present bool
	Color   uint8 // light to black
}

// values holds a set for each attribute of a panel.
type values [numAttributes]set

func (p Panel) values() (v values) {
	for slot, s := range p.Shapes {
		if s.Present {
			v[ShapePosition] |= 1 << slot
			v[ShapeType] |= 1 << s.Type
			v[ShapeSize] |= 1 << s.Size
			v[ShapeColor] |= 1 << s.Color
		}
	}
	v[ShapeNumber] = 1 << v[ShapePosition].size()
	for kind, l := range p.Lines {
		if l.Present {
			v[LineType] |= 1 << kind
			v[LineColor] |= 1 << l.Color
		}
	}
	return v
}

// panel draws one of the panels that have the values. A number, if there is
// one, takes the place of the position.
func (v values) panel(rng *rand.Rand) (p Panel) {
	slots := v[ShapePosition]
	if v[ShapeNumber] != 0 {
		slots = randomSet(rng, v[ShapeNumber].lowest(), 0, NumSlots)
	}
	types, sizes, colors := v[ShapeType].deal(rng, slots), v[ShapeSize].deal(rng, slots), v[ShapeColor].deal(rng, slots)
	for i, slot := range slots.levels() {
		p.Shapes[slot] = Shape{true, types[i], sizes[i], colors[i]}
	}
	colors = v[LineColor].deal(rng, v[LineType])
	for i, kind := range v[LineType].levels() {
		p.Lines[kind] = Line{true, colors[i]}
	}
	return p
}

// deal gives each of the objects a level of the set, using every level.
func (s set) deal(rng *rand.Rand, objects set) []uint8 {
	levels := s.levels()
	for len(levels) < objects.size() {
		levels = append(levels, chance.Pick(rng, levels[:s.size()]))
	}
	chance.Shuffle(rng, levels)
	return levels
}

func (s set) levels() []uint8 {
	levels := make([]uint8, 0, NumSlots)
	for ; s != 0; s &= s - 1 {
		levels = append(levels, uint8(s.lowest()))
	}
	return levels
}

func panels(rng *rand.Rand, cells []values) []Panel {
	drawn := make([]Panel, len(cells))
	for i, v := range cells {
		drawn[i] = v.panel(rng)
	}
	return drawn
}

// shuffled returns the candidates in random order, and where the answer went.
func shuffled(rng *rand.Rand, candidates []Panel, answer int) ([]Panel, int) {
	moved, order := make([]Panel, len(candidates)), rng.Perm(len(candidates))
	for i, to := range order {
		moved[to] = candidates[i]
	}
	return moved, order[answer]
}
