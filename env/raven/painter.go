package raven

import (
	"fmt"
	"math"
	"sync"

	"github.com/gestalt/gestalt/env/puzzle"
)

// A Painter draws panels at one size, fast enough to feed training. It keeps a
// sprite of each entity that it has met, of which there are finitely many.
// Goroutines may share a Painter, and should, to share the sprites.
type Painter struct {
	size          int
	reduced, full *spriteCache
	dividers      [NumConfigs]*sprite
	canvases      sync.Pool
}

// NewPainter returns a Painter of size×size panels.
func NewPainter(size int) *Painter {
	if size < 1 {
		panic(fmt.Sprintf("raven.NewPainter: size %d is not positive", size))
	}
	p := &Painter{size: size, reduced: &spriteCache{size: size}, full: &spriteCache{size: PanelSize}}
	p.canvases.New = func() any { return new(layer) }
	for config := range NumConfigs {
		var divider layer
		divider.fillRect(configs[config].divider, fullInk)
		p.dividers[config] = newSprite(&divider, size)
	}
	return p
}

// Ink writes to dst what [puzzle.Ink] makes of the panel's Image, but for the
// rounding of each entity to whole grey levels. It allocates only for entities
// that it has not met.
func (p *Painter) Ink(dst []float32, panel Panel) {
	if len(dst) != p.size*p.size {
		panic(fmt.Sprintf("raven.Painter.Ink: %d values cannot hold a %d×%d panel", len(dst), p.size, p.size))
	}
	if panel.mayOverlap() {
		p.stackThenResize(dst, &panel)
		return
	}
	// Resizing is linear, so entities that share no pixel can be resized apart.
	clear(dst)
	p.dividers[panel.Config].addTo(dst)
	for at, e := range panel.entities() {
		p.reduced.get(at, e).addTo(dst)
	}
}

func (p *Painter) stackThenResize(dst []float32, panel *Panel) {
	canvas := p.canvases.Get().(*layer)
	defer p.canvases.Put(canvas)
	*canvas = whitePaper
	for at, e := range panel.entities() {
		p.full.get(at, e).printOn(canvas)
	}
	puzzle.Ink(dst, p.size, canvas.asGray())
}

var whitePaper = func() (paper layer) {
	paper.invert()
	return paper
}()

// mayOverlap reports whether an inner entity might touch the outer one. Only
// an outer triangle has sides close enough to the centre.
func (p *Panel) mayOverlap() bool {
	around := p.Slots[0]
	if configs[p.Config].components[0] != outer || around.Type != Triangle {
		return false
	}
	centre := places[outer.firstPlace]
	room := centre.radius(around.Size)/2 - 2*strokeReach
	for at, e := range p.entities() {
		inner := places[at]
		offset := math.Hypot(float64(inner.x-centre.x), float64(inner.y-centre.y))
		if at != outer.firstPlace && offset+inner.radius(e.Size) > room {
			return true
		}
	}
	return false
}
