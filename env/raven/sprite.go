package raven

import (
	"slices"
	"sync/atomic"

	"github.com/gestalt/gestalt/env/puzzle"
)

// A sprite is the inked pixels of a panel, as runs.
type sprite struct {
	runs []run
	ink  []uint8 // of each run in turn
}

type run struct{ start, length int32 }

// newSprite resizes a layer, which it spoils, to size×size.
func newSprite(l *layer, size int) *sprite {
	l.invert()
	resized := make([]float32, size*size)
	puzzle.Ink(resized, size, l.asGray())
	var runs []run
	var inks []uint8
	inRun := false
	for i, value := range resized {
		ink := uint8(value*fullInk + 0.5)
		if ink != 0 {
			if !inRun {
				runs = append(runs, run{start: int32(i)})
			}
			runs[len(runs)-1].length++
			inks = append(inks, ink)
		}
		inRun = ink != 0
	}
	return &sprite{slices.Clone(runs), slices.Clone(inks)} // without append's spare room
}

var inkFraction = func() (table [fullInk + 1]float32) {
	for ink := range table {
		table[ink] = float32(ink) / fullInk
	}
	return table
}()

func (s *sprite) addTo(dst []float32) {
	ink := s.ink
	for _, r := range s.runs {
		out := dst[r.start:][:r.length]
		for i, v := range ink[:len(out)] {
			out[i] += inkFraction[v]
		}
		ink = ink[len(out):]
	}
}

// printOn covers a layer of grey levels with a full-size sprite.
func (s *sprite) printOn(greys *layer) {
	ink := s.ink
	for _, r := range s.runs {
		for i, v := range ink[:r.length] {
			greys[int(r.start)+i] = ^v
		}
		ink = ink[r.length:]
	}
}

// A spriteCache builds sprites on first use. Goroutines that race to build one
// get equal results, so it needs no lock.
type spriteCache struct {
	size    int
	sprites [NumPlaces][NumTypes][NumSizes][NumColors][NumAngles]atomic.Pointer[sprite]
}

func (c *spriteCache) get(at int, e Entity) *sprite {
	entry := &c.sprites[at][e.Type][e.Size][e.Color][e.Angle]
	s := entry.Load()
	if s == nil {
		s = c.build(at, e)
		entry.Store(s)
	}
	return s
}

func (c *spriteCache) build(at int, e Entity) *sprite {
	var l layer
	l.drawEntity(places[at], e)
	return newSprite(&l, c.size)
}
