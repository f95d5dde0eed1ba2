package rect

import "github.com/gestalt/gestalt/env"

// Loosen implements [env.Loosener]. Pieces stay within the open area, but may overlap there.
func (s *State) Loosen(mask env.Mask) env.State {
	l := &loose{State: *s, mask: mask, moves: s.placed}
	for _, n := range s.remaining {
		l.moves += n
	}
	l.free = [CanvasSide]uint16{}
	l.toggle(centered(s.open))
	return l
}

type loose struct {
	State // whose open cells all stay free
	mask  env.Mask
	moves int8 // in the whole game
}

func (l *loose) Done() bool { return l.placed == l.moves || l.offers().Done() }

func (l *loose) Legal(dst []int) []int {
	if l.placed == l.moves {
		return dst
	}
	return l.offers().Legal(dst)
}

// offers returns a state whose exact mask is l's mask.
func (l *loose) offers() *State {
	s := l.State
	if l.mask == env.NoMask {
		s.remaining = [kinds]int8{1, 1, 1}
	}
	return &s
}

func (l *loose) Step(action int) env.State {
	next := *l
	next.lay(action)
	return &next
}

func (l *loose) Key() env.Key { return l.State.Key().With(uint64(l.mask)).With(uint64(l.moves)) }
