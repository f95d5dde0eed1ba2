package tangram

import (
	"math"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// A Joint is the way that two pieces touch, wherever the pair lies and whichever way it faces.
type Joint struct {
	Kinds [2]int  // the upper piece's first
	Apart [2]int  // their centroids, across and down, in hundredths
	Seam  float64 // the length of edge that they share
}

// AppendJoints appends a joint for each two pieces that touch.
func (s *State) AppendJoints(joints []Joint) []Joint {
	var reaches [Pieces]reach
	for i, p := range s.poses[:s.placed] {
		reaches[i] = p.reach()
		for j, q := range s.poses[:i] {
			if reaches[i].depth(&reaches[j]) != 0 {
				continue
			}
			side := 0
			for reaches[i][side]+reaches[j][opposite(side)] != 0 {
				side++
			}
			gap := q.center().Sub(p.center()).Mul(100)
			pair, down := [2]int{p.kind(), q.kind()}, int(math.Round(gap.Y))
			if down < 0 || down == 0 && pair[0] > pair[1] {
				pair, down = [2]int{q.kind(), p.kind()}, -down
			}
			joints = append(joints, Joint{pair, [2]int{int(math.Round(math.Abs(gap.X))), down}, seam(p, q, side)})
		}
	}
	return joints
}

// seam is the length that a side of p shares with the opposite side of q, which lies on the same line.
func seam(p, q pose, side int) float64 {
	along := symmetry((side + 2) % 8).apply(vector{x: number{a: 2}})
	span := func(p pose, side int) (from, to float64) {
		from, to = math.Inf(1), math.Inf(-1)
		for _, anchor := range shapes[p.shape].sides[side] {
			at := anchor.add(p.at).point().Dot(along.point()) / 2
			from, to = min(from, at), max(to, at)
		}
		return from, to
	}
	pFrom, pTo := span(p, side)
	qFrom, qTo := span(q, opposite(side))
	return max(0, min(pTo, qTo)-max(pFrom, qFrom))
}

// Sides counts the straight sides of the silhouette and of its holes: 4 for the
// square that the set is cut from, and 23 if no two pieces line up.
func (s *State) Sides() int {
	// An edge that runs on into another, or back along it, cancels one of its ends.
	var starts, stops [4][Pieces * 2]vector // by slope
	var counts [4]int
	for _, p := range s.poses[:s.placed] {
		for side, anchors := range &shapes[p.shape].sides {
			if slope := side % 4; len(anchors) > 1 {
				starts[slope][counts[slope]], stops[slope][counts[slope]] = anchors[0].add(p.at), anchors[2].add(p.at)
				counts[slope]++
			}
		}
	}
	sides := 0
	for slope, count := range counts {
		open := stops[slope][:count]
		for _, start := range starts[slope][:count] {
			if i := slices.Index(open, start); i >= 0 {
				open[i], open = open[0], open[1:]
			}
		}
		sides += len(open)
	}
	return sides
}

// slide is how far a piece may be from its place and still lie alike: a little over the square's side.
const slide = 4.1

// Alike returns the most pieces that lie alike in two figures, wherever the
// figures are: turned the same way, and in nearly the same place.
func (s *State) Alike(other *State) (most int) {
	type match struct {
		shift        env.Point
		ours, theirs group
	}
	matches := make([]match, 0, 2*Pieces)
	for i, p := range s.poses[:s.placed] {
		for j, q := range other.poses[:other.placed] {
			if p.shape == q.shape {
				matches = append(matches, match{p.at.sub(q.at).point(), 1 << i, 1 << j})
			}
		}
	}
	for _, m := range matches {
		var ours, theirs group
		for _, n := range matches {
			if gap := m.shift.Sub(n.shift); gap.Dot(gap) < slide*slide {
				ours, theirs = ours|n.ours, theirs|n.theirs
			}
		}
		most = max(most, min(ours.size(), theirs.size()))
	}
	return most
}
