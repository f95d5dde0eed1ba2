package tangram

import "github.com/gestalt/gestalt/env"

// Loosen implements [env.Loosener]. A piece never overlaps its own reference.
// With no mask that reference may be unplaced, and then stands at the origin.
func (s *State) Loosen(mask env.Mask) env.State { return &loose{*s, mask} }

type loose struct {
	State
	mask env.Mask
}

// unplaced holds the pose of the reference in each empty slot.
var unplaced = func() (poses [Pieces]pose) {
	for slot, kind := range slotKinds {
		poses[slot].shape = int8(firstShape(kind))
	}
	return poses
}()

func (l *loose) Legal(dst []int) []int {
	if l.placed == 0 || l.Done() {
		return l.openings(dst)
	}
	for slot := range Pieces {
		first := &attachments[unplaced[slot].shape].first
		for kind := range kinds {
			if l.mask == env.NoMask || l.slots[slot] != 0 && l.Remaining(kind) > 0 {
				for i := first[kind]; i < first[kind+1]; i++ {
					dst = append(dst, firstAction[slot]+i)
				}
			}
		}
	}
	return dst
}

func (l *loose) Step(action int) env.State {
	next, p := *l, l.poseOf(action)
	if l.Remaining(p.kind()) > 0 {
		next.place(p)
	} else {
		next.lay(p)
	}
	return &next
}

// Key counts the order of play, which decides the pieces that have no slot.
func (l *loose) Key() env.Key {
	key := env.Key(0).With(uint64(l.mask))
	for _, p := range l.poses[:l.placed] {
		key = key.With(uint64(p.shape)).With(p.at.bits())
	}
	return key
}
