// Package tangram is the game of assembling the seven tangram pieces.
//
// The first move chooses a piece and its orientation. Each later move adds a
// piece, turned by a multiple of 45°, so that one of its anchors (a corner or
// the midpoint of an edge) lies on an anchor of a placed piece and nothing
// overlaps. The rules are decided in integers, with no tolerance.
package tangram

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// State is a figure of up to seven pieces. It implements [env.State]. The zero
// State is the empty table.
type State struct {
	poses  [Pieces]pose // in the order placed
	slots  [Pieces]int8 // 1 + an index into poses, or 0 while the slot is empty
	used   [kinds]int8
	placed int8
	bounds env.Box
	board  env.Box
}

// New returns the empty table.
func New() *State { return new(State) }

// Spec returns the sizes of the game.
func (*State) Spec() env.Spec {
	return env.Spec{Actions: firstAction[Pieces], Shapes: len(shapes), Kinds: kinds, MaxPieces: Pieces}
}

// Len returns the number of pieces placed.
func (s *State) Len() int { return int(s.placed) }

// Piece returns the i-th piece placed.
func (s *State) Piece(i int) env.Piece { return s.poses[:s.placed][i].piece() }

// Remaining returns how many pieces of a kind are still to be placed.
func (s *State) Remaining(kind int) int { return int(inventory[kind] - s.used[kind]) }

// Done reports whether all seven pieces are placed. There are no dead ends: a
// piece always fits at an outermost corner.
func (s *State) Done() bool { return s.placed == Pieces }

// Step returns the *State after an action. It panics unless the action is legal.
func (s *State) Step(action int) env.State {
	if !s.allows(action) {
		panic(fmt.Sprintf("tangram: action %d is illegal with %d pieces placed", action, s.placed))
	}
	next := *s
	next.place(s.poseOf(action))
	return &next
}

func (s *State) place(p pose) {
	kind := p.kind()
	slot := slices.Index(slotKinds[:], kind) + int(s.used[kind])
	s.lay(p)
	s.used[kind]++
	s.slots[slot] = s.placed
	// Twins take their slots by geometry, so that the order of play changes
	// neither the key nor the meaning of an action.
	if s.used[kind] == 2 {
		if twin, _ := s.inSlot(slot - 1); cmp.Or(p.at.compare(twin.at), cmp.Compare(p.shape, twin.shape)) < 0 {
			s.slots[slot-1], s.slots[slot] = s.slots[slot], s.slots[slot-1]
		}
	}
}

// lay adds a piece to the figure, but not to a slot.
func (s *State) lay(p pose) {
	for i, corner := range shapes[p.shape].corners {
		at := corner.add(p.at).point()
		if i == 0 && s.placed == 0 {
			s.bounds = env.Box{Min: at, Max: at}
		}
		s.bounds = s.bounds.Union(env.Box{Min: at, Max: at})
	}
	s.poses[s.placed] = p
	s.placed++
	s.board = boardAround(s.bounds)
}

func (s *State) inSlot(slot int) (pose, bool) {
	if s.slots[slot] == 0 {
		return pose{}, false
	}
	return s.poses[s.slots[slot]-1], true
}

// Key identifies the figure wherever it lies and however it was built.
func (s *State) Key() env.Key {
	var key env.Key
	var origin vector
	for slot := range Pieces {
		if p, ok := s.inSlot(slot); ok {
			if key == 0 {
				origin = p.at
			}
			key = key.With(uint64(p.shape)).With(p.at.sub(origin).bits())
		}
	}
	return key
}

// Views centres both rasters on the figure.
func (s *State) Views() env.Views {
	board := boardAround(s.bounds)
	return env.Views{Board: board, Silhouette: Frame(s.bounds), Allowed: board}
}

// boardAround keeps one scale until a figure outgrows it. No centroid is as far
// as 6 from its piece's anchors, so that margin holds every legal placement.
func boardAround(bounds env.Box) env.Box { return bounds.Square(max(32, bounds.Extent()+2*6)) }

// Frame returns the view in which a figure with these bounds is judged: a
// square that it nearly fills. Use it to draw a figure that is not a State.
func Frame(bounds env.Box) env.Box { return bounds.Square(1.1 * max(bounds.Extent(), 1)) }

// Mirror returns the figure flipped left to right.
func (s *State) Mirror() *State {
	flipped := New()
	for _, p := range s.poses[:s.placed] {
		flipped.place(p.transformed(mirror))
	}
	return flipped
}

// BuildOrder returns actions that build the figure from the empty table. Each
// move takes the largest piece that may come next, and either of two twins at
// random: a policy learns one order of kinds much sooner than all of them.
func (s *State) BuildOrder(rng *rand.Rand) []int {
	if s.placed == 0 {
		return nil
	}
	waiting := slices.Clone(s.poses[:s.placed])
	rng.Shuffle(len(waiting), func(i, j int) { waiting[i], waiting[j] = waiting[j], waiting[i] })
	slices.SortStableFunc(waiting, func(p, q pose) int {
		return slices.Index(largestFirst[:], p.kind()) - slices.Index(largestFirst[:], q.kind())
	})
	origin, actions := waiting[0].at, []int{int(waiting[0].shape)}
	built := New()
	built.place(waiting[0].from(origin))
	for waiting = waiting[1:]; len(waiting) > 0; {
		for i, p := range waiting {
			if action, ok := built.actionFor(p.from(origin)); ok {
				built.place(p.from(origin))
				actions = append(actions, action)
				waiting = slices.Delete(waiting, i, i+1)
				break
			}
		}
	}
	return actions
}

var largestFirst = [kinds]int{LargeTriangle, MediumTriangle, Square, Parallelogram, SmallTriangle}
