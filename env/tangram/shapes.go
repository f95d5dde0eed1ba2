package tangram

import (
	"cmp"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// The kinds of piece, as in [env.Piece.Kind].
const (
	SmallTriangle = iota
	MediumTriangle
	LargeTriangle
	Square
	Parallelogram
	kinds
)

const (
	// Pieces is the number of pieces in a set.
	Pieces = 7
	// Area is the area of a whole set, whose square has side 4.
	Area = 128
)

// KindName returns the name of a kind of piece, such as "small-triangle".
func KindName(kind int) string {
	return [kinds]string{"small-triangle", "medium-triangle", "large-triangle", "square", "parallelogram"}[kind]
}

// KindArea returns the area of a kind of piece.
func KindArea(kind int) float64 { return [kinds]float64{8, 16, 32, 16, 16}[kind] }

var (
	// inventory is the number of pieces of each kind in a set.
	inventory = [kinds]int8{2, 1, 2, 1, 1}
	outlines  = [kinds][][2]int16{
		{{0, 0}, {4, 0}, {0, 4}},
		{{0, 0}, {8, 0}, {4, 4}},
		{{0, 0}, {8, 0}, {0, 8}},
		{{0, 0}, {4, 0}, {4, 4}, {0, 4}},
		{{0, 0}, {4, 0}, {8, 4}, {4, 4}},
	}
	// shapes lists the 34 distinct orientations of the pieces, kind by kind.
	shapes = makeShapes()
)

// shape is a kind of piece in one orientation, its least corner at the origin.
type shape struct {
	kind     int
	symmetry symmetry // takes the kind's outline to this orientation
	corners  []vector
	anchors  []vector    // the corners and the midpoints of the edges
	sides    [8][]vector // the anchors furthest in each direction of a reach: one corner, or an edge's three, clockwise
	reach    reach
	center   env.Point
	images   [symmetries]pose // where each symmetry takes the shape
}

func makeShapes() []shape {
	var all []shape
	// find returns the pose of a polygon, with shape -1 if its orientation is new.
	find := func(corners []vector) pose {
		at := slices.MinFunc(corners, vector.compare)
		return pose{at: at, shape: int8(slices.IndexFunc(all, func(s shape) bool {
			return len(s.corners) == len(corners) &&
				!slices.ContainsFunc(corners, func(c vector) bool { return !slices.Contains(s.corners, c.sub(at)) })
		}))}
	}
	for kind, outline := range outlines {
		var base []vector
		for _, c := range outline {
			base = append(base, vector{number{a: c[0]}, number{a: c[1]}})
		}
		for sym := range symmetries {
			corners := mapped(base, sym.apply)
			if p := find(corners); p.shape < 0 {
				all = append(all, newShape(kind, sym, mapped(corners, func(c vector) vector { return c.sub(p.at) })))
			}
		}
	}
	for i := range all {
		for sym := range symmetries {
			all[i].images[sym] = find(mapped(all[i].corners, sym.apply))
		}
	}
	return all
}

func newShape(kind int, sym symmetry, corners []vector) shape {
	s := shape{kind: kind, symmetry: sym, corners: corners}
	for i, c := range corners {
		s.anchors = append(s.anchors, c, c.midpoint(corners[(i+1)%len(corners)]))
		for d, r := range c.reach() {
			s.reach[d] = max(s.reach[d], r)
		}
	}
	for d := range s.sides {
		s.sides[d] = slices.DeleteFunc(slices.Clone(s.anchors), func(v vector) bool { return v.reach()[d] < s.reach[d] })
		slices.SortFunc(s.sides[d], func(v, w vector) int { return cmp.Compare(v.reach()[(d+2)%8], w.reach()[(d+2)%8]) })
	}
	s.center = s.piece(vector{}).Center()
	return s
}

func (s *shape) piece(at vector) env.Piece {
	var corners [4]env.Point
	for i, c := range s.corners {
		corners[i] = c.add(at).point()
	}
	return env.NewPiece(s.kind, corners[:len(s.corners)]...)
}

func mapped(vs []vector, f func(vector) vector) []vector {
	out := make([]vector, len(vs))
	for i, v := range vs {
		out[i] = f(v)
	}
	return out
}

// pose is a shape at a position.
type pose struct {
	at    vector
	shape int8
}

func (p pose) kind() int             { return shapes[p.shape].kind }
func (p pose) piece() env.Piece      { return shapes[p.shape].piece(p.at) }
func (p pose) reach() reach          { return shapes[p.shape].reach.shifted(p.at) }
func (p pose) center() env.Point     { return shapes[p.shape].center.Add(p.at.point()) }
func (p pose) shifted(v vector) pose { return pose{p.at.add(v), p.shape} }

// from returns the pose as seen from an origin.
func (p pose) from(origin vector) pose { return pose{p.at.sub(origin), p.shape} }

func (p pose) transformed(s symmetry) pose {
	return shapes[p.shape].images[s].shifted(s.apply(p.at))
}

// joins reports whether two pieces have an anchor in common.
func (p pose) joins(q pose) bool {
	offset := p.at.sub(q.at)
	for _, anchor := range shapes[p.shape].anchors {
		if slices.Contains(shapes[q.shape].anchors, anchor.add(offset)) {
			return true
		}
	}
	return false
}
