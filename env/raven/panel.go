package raven

import "iter"

// A Shape is the type of an entity.
type Shape uint8

// The shapes, numbered as in the official files.
const (
	Absent Shape = iota
	Triangle
	Square
	Pentagon
	Hexagon
	Circle
)

// The number of levels of each field of an [Entity].
const (
	NumTypes  = 6 // including Absent
	NumSizes  = 6
	NumColors = 10
	NumAngles = 8
)

// Upright is the Angle of an entity that is not rotated.
const Upright = 3

// An Entity is one shape on a panel, described by the official levels.
// The zero Entity is an empty slot.
type Entity struct {
	Type  Shape
	Size  uint8 // 0.4 to 0.9 of the slot's width
	Color uint8 // white to black
	Angle uint8 // −135° to 180° anticlockwise; noise that no rule governs
}

// A Panel is one cell of a matrix, before it is drawn.
type Panel struct {
	Config Config
	// Slots lists the first component's slots row by row, then the second's.
	Slots [MaxSlots]Entity
}

// entities yields the entities in drawing order, each with its index in places.
func (p *Panel) entities() iter.Seq2[int, Entity] {
	return func(yield func(int, Entity) bool) {
		for slot, e := range p.Slots {
			if e.Type != Absent && !yield(p.Config.placeOf(slot), e) {
				return
			}
		}
	}
}

// Labels lays the entities out for training a model's perception: an index
// means the same spot and scale on the panel in every configuration. Size and
// Color mean nothing where Type is Absent.
func (p Panel) Labels() (labels [NumPlaces]Entity) {
	for at, e := range p.entities() {
		labels[at] = e
	}
	return labels
}

// Unrotated returns the panel with every entity upright.
func (p Panel) Unrotated() Panel {
	for slot, e := range p.Slots {
		if e.Type != Absent {
			p.Slots[slot].Angle = Upright
		}
	}
	return p
}
