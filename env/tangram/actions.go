package tangram

import (
	"slices"

	"github.com/gestalt/gestalt/env"
)

// An action below len(shapes) is an opening: it puts that shape on the empty
// table. The others come in one block for each of the seven slots, and attach
// a piece to the piece in that slot, the reference. An action means the same
// relative to its reference however the reference is turned or flipped.

var (
	slotKinds = [Pieces]int{SmallTriangle, SmallTriangle, MediumTriangle, LargeTriangle, LargeTriangle, Square, Parallelogram}
	// attachments holds the ways to attach a piece to each shape.
	attachments = makeAttachments()
	// firstAction holds the start of each slot's block, and the end of the last.
	firstAction = makeBlocks()
)

// attachmentList is every distinct placement that shares an anchor with a
// reference at the origin and does not overlap it.
type attachmentList struct {
	poses   []pose
	reaches []reach
	first   [kinds + 1]int // poses[first[k]:first[k+1]] are of kind k
}

func makeAttachments() []attachmentList {
	lists := make([]attachmentList, len(shapes))
	var base attachmentList
	for i, reference := range shapes {
		if reference.symmetry == 0 {
			base = attachmentsTo(reference)
		}
		origin := shapes[firstShape(reference.kind)].images[reference.symmetry].at
		list := attachmentList{make([]pose, len(base.poses)), make([]reach, len(base.poses)), base.first}
		for j, p := range base.poses {
			list.poses[j] = p.transformed(reference.symmetry).from(origin)
			list.reaches[j] = list.poses[j].reach()
		}
		lists[i] = list
	}
	return lists
}

func attachmentsTo(reference shape) attachmentList {
	var list attachmentList
	for i, moved := range shapes {
		start := len(list.poses)
		for _, to := range reference.anchors {
			for _, from := range moved.anchors {
				p := pose{to.sub(from), int8(i)}
				r := p.reach()
				spare := moved.kind != reference.kind || inventory[moved.kind] > 1
				if spare && r.depth(&reference.reach) == 0 && !slices.Contains(list.poses[start:], p) {
					list.poses = append(list.poses, p)
				}
			}
		}
		list.first[moved.kind+1] = len(list.poses)
	}
	return list
}

func firstShape(kind int) int {
	return slices.IndexFunc(shapes, func(s shape) bool { return s.kind == kind })
}

func makeBlocks() [Pieces + 1]int {
	first := [Pieces + 1]int{len(shapes)}
	for slot, kind := range slotKinds {
		first[slot+1] = first[slot] + len(attachments[firstShape(kind)].poses)
	}
	return first
}

// Legal appends the legal actions to dst. A placement that joins several
// pieces appears once, under the first of their slots.
func (s *State) Legal(dst []int) []int {
	if s.placed == 0 {
		return s.openings(dst)
	}
	for slot := range Pieces {
		reference, ok := s.inSlot(slot)
		if !ok {
			continue
		}
		list, others := &attachments[reference.shape], s.around(slot)
		for kind := range kinds {
			if s.Remaining(kind) == 0 {
				continue
			}
			for i := list.first[kind]; i < list.first[kind+1]; i++ {
				if others.admit(list.poses[i], &list.reaches[i]) {
					dst = append(dst, firstAction[slot]+i)
				}
			}
		}
	}
	return dst
}

// openings appends the legal openings: all of them, or none once a piece is placed.
func (s *State) openings(dst []int) []int {
	for opening := 0; s.placed == 0 && opening < len(shapes); opening++ {
		dst = append(dst, opening)
	}
	return dst
}

// neighbours is the pieces other than a reference, as seen from it, so that
// its attachments can be tested just as they are stored.
type neighbours struct {
	poses   [Pieces - 1]pose
	reaches [Pieces - 1]reach
	count   int
	earlier int // how many are in slots before the reference's
}

func (s *State) around(slot int) neighbours {
	var n neighbours
	reference, _ := s.inSlot(slot)
	for other := range Pieces {
		if other == slot {
			n.earlier = n.count
		} else if p, ok := s.inSlot(other); ok {
			n.poses[n.count] = p.from(reference.at)
			n.reaches[n.count] = n.poses[n.count].reach()
			n.count++
		}
	}
	return n
}

// admit reports that a placement overlaps nothing and that no earlier slot offers it.
func (n *neighbours) admit(p pose, r *reach) bool {
	for i := range n.count {
		if depth := r.depth(&n.reaches[i]); depth > 0 || depth == 0 && i < n.earlier && p.joins(n.poses[i]) {
			return false
		}
	}
	return true
}

// decode splits an action that is no opening into its slot and its attachment.
func decode(action int) (slot, index int) {
	for action >= firstAction[slot+1] {
		slot++
	}
	return slot, action - firstAction[slot]
}

// allows reports whether Legal would list an action.
func (s *State) allows(action int) bool {
	if action < len(shapes) || action >= firstAction[Pieces] {
		return s.placed == 0 && 0 <= action && action < len(shapes)
	}
	slot, i := decode(action)
	reference, ok := s.inSlot(slot)
	if !ok {
		return false
	}
	list, others := &attachments[reference.shape], s.around(slot)
	return s.Remaining(list.poses[i].kind()) > 0 && others.admit(list.poses[i], &list.reaches[i])
}

// poseOf returns what a legal action places.
func (s *State) poseOf(action int) pose {
	if action < len(shapes) {
		return pose{shape: int8(action)}
	}
	slot, i := decode(action)
	reference, ok := s.inSlot(slot)
	if !ok {
		reference = unplaced[slot]
	}
	return attachments[reference.shape].poses[i].shifted(reference.at)
}

// actionFor returns the action that adds a piece which overlaps none of a
// non-empty state's, or false if it joins none.
func (s *State) actionFor(p pose) (int, bool) {
	for slot := range Pieces {
		if reference, ok := s.inSlot(slot); ok && p.joins(reference) {
			return firstAction[slot] + slices.Index(attachments[reference.shape].poses, p.from(reference.at)), true
		}
	}
	return 0, false
}

// Placement returns the shape that a legal action would place, and where. The
// board follows the figure, so an opening lands in its middle.
func (s *State) Placement(action int) env.Placement {
	p, at := s.poseOf(action), env.Point{X: 0.5, Y: 0.5}
	if s.placed > 0 {
		at = s.board.Locate(p.center())
	}
	return env.Placement{Shape: int(p.shape), X: float32(at.X), Y: float32(at.Y)}
}
