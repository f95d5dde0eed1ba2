package raven

import "image"

// A Config is one of RAVEN's seven arrangements of slots on a panel.
type Config uint8

// The configurations. The last four have two independent components.
const (
	Center Config = iota
	Grid2x2
	Grid3x3
	LeftRight
	UpDown
	OutInCenter
	OutInGrid
	// NumConfigs counts them, so that "for c := range NumConfigs" visits each.
	NumConfigs
)

// String returns the name of the configuration's folder in the datasets.
func (c Config) String() string { return configs[c].name }

const (
	// PanelSize is the side of an official panel, in pixels.
	PanelSize = 160
	// MaxSlots is the most slots that a configuration has.
	MaxSlots = 9
	// NumPlaces counts the distinct slots of all configurations together.
	NumPlaces = 22

	maxComponents = 2
)

// A place is where a slot lies on the panel.
type place struct {
	x, y  int     // the centre
	width float64 // as a fraction of the panel
}

var places = [NumPlaces]place{
	0: {80, 80, 1},
	1: {40, 40, .5}, {120, 40, .5}, {40, 120, .5}, {120, 120, .5},
	5: {25, 25, .33}, {80, 25, .33}, {132, 25, .33},
	8: {25, 80, .33}, {80, 80, .33}, {132, 80, .33},
	11: {25, 132, .33}, {80, 132, .33}, {132, 132, .33},
	14: {40, 80, .5}, {120, 80, .5},
	16: {80, 40, .5}, {80, 120, .5},
	18: {67, 67, .15}, {92, 67, .15}, {67, 92, .15}, {92, 92, .15},
}

// A component is a run of consecutive places that one set of rules governs.
type component struct {
	firstPlace, slots int
	minSize, maxColor int
}

func plain(firstPlace, slots int) component {
	return component{firstPlace, slots, 0, NumColors - 1}
}

// The outer shape is large and never filled, so that the inner ones show.
var outer = component{firstPlace: 0, slots: 1, minSize: 3, maxColor: 0}

var configs = [NumConfigs]struct {
	name       string
	components []component
	divider    image.Rectangle
}{
	Center:      {name: "center_single", components: []component{plain(0, 1)}},
	Grid2x2:     {name: "distribute_four", components: []component{plain(1, 4)}},
	Grid3x3:     {name: "distribute_nine", components: []component{plain(5, 9)}},
	LeftRight:   {"left_center_single_right_center_single", []component{plain(14, 1), plain(15, 1)}, image.Rect(80, 0, 81, PanelSize)},
	UpDown:      {"up_center_single_down_center_single", []component{plain(16, 1), plain(17, 1)}, image.Rect(0, 80, PanelSize, 81)},
	OutInCenter: {name: "in_center_single_out_center_single", components: []component{outer, plain(9, 1)}},
	OutInGrid:   {name: "in_distribute_four_out_center_single", components: []component{outer, {18, 4, 2, NumColors - 1}}},
}

// placeOf returns the index in places of one of the configuration's slots.
func (c Config) placeOf(slot int) int {
	for _, part := range configs[c].components {
		if slot < part.slots {
			return part.firstPlace + slot
		}
		slot -= part.slots
	}
	panic("raven: an entity lies beyond the slots of " + c.String())
}

// A span is the levels from low to high, both included.
type span struct{ low, high int }

func (s span) contains(level int) bool { return s.low <= level && level <= s.high }

// span returns the values that Number, Type, Size or Color may take.
func (c component) span(attribute Attribute) span {
	switch attribute {
	case Type:
		return span{int(Triangle), int(Circle)}
	case Size:
		return span{c.minSize, NumSizes - 1}
	case Color:
		return span{0, c.maxColor}
	}
	return span{1, c.slots}
}
