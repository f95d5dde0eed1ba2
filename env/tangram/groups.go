package tangram

import (
	"math/bits"
	"math/rand/v2"
)

// A group is some of a figure's pieces: bit i stands for the i-th placed.
type group uint8

func (g group) size() int      { return bits.OnesCount8(uint8(g)) }
func (g group) has(i int) bool { return g>>i&1 == 1 }

// pick returns one of the pieces at random.
func (g group) pick(rng *rand.Rand) group {
	for range rng.IntN(g.size()) {
		g &= g - 1
	}
	return g & -g
}

func (s *State) appendPoses(poses []pose, g group) []pose {
	for i, p := range s.poses[:s.placed] {
		if g.has(i) {
			poses = append(poses, p)
		}
	}
	return poses
}

// links holds the pieces that each piece joins, itself among them.
type links [Pieces]group

func (s *State) links() (l links) {
	for i, p := range s.poses[:s.placed] {
		for j, q := range s.poses[:s.placed] {
			if p.joins(q) {
				l[i] |= 1 << j
			}
		}
	}
	return l
}

// beside returns the other pieces that a group joins.
func (l *links) beside(g group) (joined group) {
	for i, others := range l {
		if g.has(i) {
			joined |= others
		}
	}
	return joined &^ g
}

// part returns a group with all that it reaches by way of some pieces.
func (l *links) part(g, among group) group {
	for l.beside(g)&among != 0 {
		g |= l.beside(g) & among
	}
	return g
}

// cut splits pieces at random into joined groups: one that stays, which has the pinned ones, and those that come loose.
func (l *links) cut(rest, pinned group, rng *rand.Rand) (kept group, loose []group) {
	loose = make([]group, 0, Pieces)
	for range 1 + rng.IntN(2) {
		if free := rest &^ pinned; free != 0 && rest.size() > maxLifted {
			lifted := free.pick(rng)
			for more := rng.IntN(maxLifted); more > 0 && l.beside(lifted)&free != 0; more-- {
				lifted |= (l.beside(lifted) & free).pick(rng)
			}
			rest, loose = rest&^lifted, append(loose, lifted)
		}
	}
	for kept = l.part(rest&-rest, rest); rest != kept; {
		others := rest &^ kept
		part := l.part(others&-others, others)
		if pinned == 0 && part.size() > kept.size() {
			part, kept = kept, part
		}
		rest, loose = rest&^part, append(loose, part)
	}
	return kept, loose
}
