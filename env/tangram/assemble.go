package tangram

import (
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// A Polygon is a piece as JSON holds it. The square's side is 4.
type Polygon struct {
	Kind   string       `json:"kind"` // a [KindName]
	Points [][2]float64 `json:"points"`
}

// Polygons lists a layout's pieces in order.
func Polygons(l env.Layout) []Polygon {
	polygons := make([]Polygon, l.Len())
	for i, piece := range env.FigureOf(l) {
		polygons[i].Kind = KindName(piece.Kind)
		for _, corner := range piece.Corners() {
			polygons[i].Points = append(polygons[i].Points, [2]float64{corner.X, corner.Y})
		}
	}
	return polygons
}

// slack forgives coordinates that were rounded to two decimals.
const slack = 0.02

// Assemble returns the state that holds the given pieces, in their order as far
// as the rules allow, and the shift that takes it to where they lie. It fails
// unless some game leads to just those pieces.
func Assemble(polygons []Polygon) (s *State, shift env.Point, err error) {
	if len(polygons) > Pieces {
		return nil, shift, fmt.Errorf("%d pieces, where a tangram has %d", len(polygons), Pieces)
	}
	var waiting []loosePiece
	var counts [kinds]int8
	for _, polygon := range polygons {
		p, ok := recognise(polygon)
		if !ok {
			return nil, shift, fmt.Errorf("a %.40q is not that piece of a set whose square has side 4, turned by a multiple of 45°", polygon.Kind)
		}
		kind := shapes[p.shape].kind
		if counts[kind]++; counts[kind] > inventory[kind] {
			return nil, shift, fmt.Errorf("a set has only %d %s", inventory[kind], polygon.Kind)
		}
		waiting = append(waiting, p)
	}
	if s = New(); len(waiting) > 0 {
		shift = waiting[0].at
	}
	for len(waiting) > 0 {
		i, p := s.firstToFit(waiting, shift)
		if i < 0 {
			return nil, shift, fmt.Errorf("the %s overlaps another piece or is not joined to the rest, at a corner or the middle of an edge",
				KindName(shapes[waiting[0].shape].kind))
		}
		s.place(p)
		waiting = slices.Delete(waiting, i, i+1)
	}
	return s, shift, nil
}

// A loosePiece is a pose whose position is not yet exact.
type loosePiece struct {
	shape int8
	at    env.Point
}

func recognise(polygon Polygon) (loosePiece, bool) {
	var corners []env.Point
	var sum env.Point
	for _, point := range polygon.Points {
		corners = append(corners, env.Point{X: point[0], Y: point[1]})
		sum = sum.Add(corners[len(corners)-1])
	}
	for i, s := range shapes {
		if KindName(s.kind) != polygon.Kind || len(s.corners) != len(corners) {
			continue
		}
		at := sum.Mul(1 / float64(len(corners))).Sub(s.center)
		missing := func(v vector) bool {
			return !slices.ContainsFunc(corners, func(c env.Point) bool { return c.Sub(at).Distance(v.point()) < slack })
		}
		if !slices.ContainsFunc(s.corners, missing) {
			return loosePiece{int8(i), at}, true
		}
	}
	return loosePiece{}, false
}

// firstToFit returns the first piece that a legal move places, and how, or -1.
func (s *State) firstToFit(pieces []loosePiece, shift env.Point) (int, pose) {
	legal := s.Legal(nil)
	for i, piece := range pieces {
		nearest, least := pose{}, slack
		for _, action := range legal {
			if p := s.poseOf(action); p.shape == piece.shape {
				if miss := p.at.point().Distance(piece.at.Sub(shift)); miss < least {
					nearest, least = p, miss
				}
			}
		}
		if least < slack {
			return i, nearest
		}
	}
	return -1, pose{}
}
