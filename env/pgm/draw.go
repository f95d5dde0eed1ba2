package pgm

import (
	"image"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/internal/sketch"
)

// PanelSize is the side of a panel, in pixels.
const PanelSize = 160

const (
	lineWidth, outlineWidth = 3, 1.5
	smallestRadius          = 8.0
	radiusStep              = 1.1
	middle                  = PanelSize / 2
)

var (
	centre        = env.Point{X: middle, Y: middle}
	shapeOutlines = [NumShapeTypes]sketch.Outline{
		sketch.Circle(), sketch.Regular(3), sketch.Regular(4).Moved(1, 45, env.Point{}),
		sketch.Regular(5), sketch.Regular(6), sketch.Regular(8), sketch.Star(),
	}
	lineOutlines = [NumLineTypes]sketch.Outline{
		across(-45), across(45), across(0), across(90),
		sketch.Regular(4).Moved(middle, 0, centre), sketch.Circle().Moved(0.2*PanelSize, 0, centre),
	}
)

// across returns a line through the whole panel, turned from the vertical.
func across(degrees float64) sketch.Outline {
	return sketch.Regular(2).Moved(PanelSize, degrees, centre)
}

// grey stops short of white, on which a line would not show.
func grey(color uint8) uint8 { return 25 * (NumColors - 1 - color) }

// Image draws the panel.
func (p Panel) Image() *image.Gray {
	panel := sketch.Paper(PanelSize)
	for kind, l := range p.Lines {
		if l.Present {
			lineOutlines[kind].Stroke(panel, grey(l.Color), lineWidth)
		}
	}
	for slot, s := range p.Shapes {
		if s.Present {
			at := env.Point{X: float64(slot%3 + 1), Y: float64(slot/3 + 1)}.Mul(PanelSize / 4)
			shapeOutlines[s.Type].Moved(smallestRadius+radiusStep*float64(s.Size), 0, at).Paint(panel, grey(s.Color), outlineWidth)
		}
	}
	return panel
}
