package tangram

import (
	"cmp"
	"math"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// Snapped is the legal figure found nearest to a drawing.
type Snapped struct {
	State *State
	// Source[i] is the index in the drawing of State.Piece(i).
	Source [Pieces]int
	// IoU compares the two silhouettes once they are aligned.
	IoU float64
}

// Exact reports whether the two silhouettes are the same, but for rounding.
func (s Snapped) Exact() bool { return s.IoU > 1-1e-5 }

const (
	beamWidth = 64
	finalists = 16 // drafts whose silhouettes are compared with the drawing
	branching = 3  // positions tried for each next piece of each draft
)

// Snap finds a legal figure near a drawing from [Identify]. It turns each piece
// to the nearest multiple of 45°, then joins the pieces by a beam search that
// moves them as little as it can.
func Snap(drawing env.Figure) Snapped {
	var s snapper
	s.drawing = drawing
	for i, p := range drawing {
		shape := nearestShape(p)
		s.shapes[i], s.areas[i] = shape, p.Area()
		s.targets[i] = p.Center().Sub(shapes[shape].center)
	}
	// A greedy pass is enough for a drawing that is legal already.
	if greedy := s.search(1); greedy.Exact() {
		return greedy
	}
	return s.search(beamWidth)
}

func nearestShape(p env.Piece) int8 {
	best, most := 0, -1.0
	for i := range shapes {
		if s := &shapes[i]; s.kind == p.Kind {
			if shared := env.Overlap(p, s.piece(vector{}).Transform(1, p.Center().Sub(s.center))); shared > most {
				best, most = i, shared
			}
		}
	}
	return int8(best)
}

type snapper struct {
	drawing env.Figure
	shapes  [Pieces]int8
	areas   [Pieces]float64
	targets [Pieces]env.Point // where the drawing has each shape's origin
}

// draft is a legal placement of some of the drawing's pieces.
type draft struct {
	at    [Pieces]vector // by index in the drawing
	has   [Pieces]bool
	order [Pieces]int8
	count int
	area  float64
	drift env.Point // the mean of position minus target, weighted by area
	cost  float64   // the squared distances from that mean, weighted by area
}

// move adds a piece to a draft of the beam.
type move struct {
	cost         float64
	at           vector
	draft, piece int32
}

func (s *snapper) search(width int) Snapped {
	var beam []draft
	for piece := range int32(Pieces) {
		beam = append(beam, s.extend(draft{}, move{piece: piece}))
	}
	var moves []move
	seen := map[env.Key]bool{}
	for range Pieces - 1 {
		moves = moves[:0]
		for i := range beam {
			moves = s.appendMoves(moves, &beam[i], int32(i))
		}
		slices.SortFunc(moves, func(a, b move) int { return cmp.Compare(a.cost, b.cost) })
		next := make([]draft, 0, width)
		for _, m := range moves {
			d := s.extend(beam[m.draft], m)
			if key := d.key(); !seen[key] {
				seen[key] = true
				if next = append(next, d); len(next) == width {
					break
				}
			}
		}
		beam = next
	}
	return s.best(beam)
}

// appendMoves appends the cheapest legal positions of each piece that d lacks.
func (s *snapper) appendMoves(moves []move, d *draft, index int32) []move {
	placed := d.order[:d.count]
	reaches, anchors := make([]reach, 0, Pieces), make([]vector, 0, 8*Pieces)
	for _, i := range placed {
		reaches = append(reaches, pose{d.at[i], s.shapes[i]}.reach())
		for _, anchor := range shapes[s.shapes[i]].anchors {
			if anchor = anchor.add(d.at[i]); !slices.Contains(anchors, anchor) {
				anchors = append(anchors, anchor)
			}
		}
	}
	points := make([]env.Point, 0, 8*Pieces)
	for _, anchor := range anchors {
		points = append(points, anchor.point())
	}
	for piece, shape := range s.shapes {
		if d.has[piece] {
			continue
		}
		// Adding a sample to a weighted variance costs this much per squared distance.
		weight := d.area * s.areas[piece] / (d.area + s.areas[piece])
		cheapest, limit := make([]move, 0, branching+1), math.Inf(1)
		for _, from := range shapes[shape].anchors {
			wanted := s.targets[piece].Add(d.drift).Add(from.point())
			for i, to := range points {
				miss := to.Sub(wanted)
				cost := d.cost + weight*miss.Dot(miss)
				if cost >= limit {
					continue
				}
				m := move{cost, anchors[i].sub(from), index, int32(piece)}
				r := pose{m.at, shape}.reach()
				if slices.ContainsFunc(cheapest, func(o move) bool { return o.at == m.at }) ||
					slices.ContainsFunc(reaches, func(o reach) bool { return r.depth(&o) > 0 }) {
					continue
				}
				rank, _ := slices.BinarySearchFunc(cheapest, cost, func(o move, c float64) int { return cmp.Compare(o.cost, c) })
				if cheapest = slices.Insert(cheapest, rank, m); len(cheapest) >= branching {
					cheapest, limit = cheapest[:branching], cheapest[branching-1].cost
				}
			}
		}
		moves = append(moves, cheapest...)
	}
	return moves
}

func (s *snapper) extend(d draft, m move) draft {
	d.at[m.piece], d.has[m.piece], d.order[d.count] = m.at, true, int8(m.piece)
	d.count++
	d.area += s.areas[m.piece]
	miss := m.at.point().Sub(s.targets[m.piece]).Sub(d.drift)
	d.drift, d.cost = d.drift.Add(miss.Mul(s.areas[m.piece]/d.area)), m.cost
	return d
}

// key is the same for drafts that differ only in position and order.
func (d *draft) key() env.Key {
	var key env.Key
	origin := d.at[slices.Index(d.has[:], true)]
	for i, at := range d.at {
		if d.has[i] {
			key = key.With(uint64(i)).With(at.sub(origin).bits())
		}
	}
	return key
}

// best returns the finished draft whose silhouette is nearest the drawing's.
func (s *snapper) best(beam []draft) Snapped {
	winner, most := &beam[0], 0.0
	for i := range beam[:min(len(beam), finalists)] {
		if iou := s.likeness(&beam[i]); iou > most {
			winner, most = &beam[i], iou
		}
	}
	snapped := Snapped{State: New(), IoU: min(most, 1)}
	for i, source := range winner.order {
		snapped.State.place(pose{winner.at[source], s.shapes[source]})
		snapped.Source[i] = int(source)
	}
	return snapped
}

// likeness returns a finished draft's IoU with the drawing, under the best of
// the shifts that align their centroids or one of their pieces.
func (s *snapper) likeness(d *draft) float64 {
	figure, shifts := make(env.Figure, Pieces), []env.Point{d.drift.Mul(-1)}
	for i, at := range d.at {
		figure[i] = pose{at, s.shapes[i]}.piece()
		shift := s.targets[i].Sub(at.point())
		if !slices.ContainsFunc(shifts, func(tried env.Point) bool { return tried.Distance(shift) < 1e-3 }) {
			shifts = append(shifts, shift)
		}
	}
	most := 0.0
	for _, shift := range shifts {
		most = max(most, env.IoU(figure.Transform(1, shift), s.drawing))
	}
	return most
}
