// Package rect is the task of packing rectangles into a rectangular region.
//
// [Pack] solves a [Problem] of any sizes exactly. [Problem.Start] poses one with
// the paper's three pieces as a game for a learner, and [NewDataset] makes the
// paper's problems. Pieces may be turned by 90°.
package rect

import (
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// Size is a width and a height in cells.
type Size struct{ W, H int }

// String returns the size in the form 7x5.
func (s Size) String() string { return fmt.Sprintf("%dx%d", s.W, s.H) }

// Area returns the number of cells.
func (s Size) Area() int { return s.W * s.H }

// Box returns the rectangle of this size at the origin.
func (s Size) Box() env.Box { return Placement{W: s.W, H: s.H}.box() }

func (s Size) turned() Size  { return Size{s.H, s.W} }
func (s Size) upright() Size { return Size{min(s.W, s.H), max(s.W, s.H)} }

// Stock is a number of pieces of one size.
type Stock struct {
	Size
	Count int
}

// String returns the stock in the form 1x2:3.
func (s Stock) String() string { return fmt.Sprintf("%v:%d", s.Size, s.Count) }

// Problem asks for all the pieces to lie in the region without overlap.
type Problem struct {
	Region Size
	Pieces []Stock
}

// Placement is a piece's position, in cells from the region's top left corner.
type Placement struct {
	X int `json:"x"`
	Y int `json:"y"`
	W int `json:"w"`
	H int `json:"h"`
}

func (p Placement) size() Size { return Size{p.W, p.H} }

func (p Placement) overlaps(q Placement) bool {
	return p.X < q.X+q.W && q.X < p.X+p.W && p.Y < q.Y+q.H && q.Y < p.Y+p.H
}

func (p Placement) box() env.Box {
	return env.Box{Min: env.Point{X: float64(p.X), Y: float64(p.Y)}, Max: env.Point{X: float64(p.X + p.W), Y: float64(p.Y + p.H)}}
}

// Fill returns the share of the region's area that the pieces have.
func (p Problem) Fill() float64 { return float64(p.area()) / float64(p.Region.Area()) }

func (p Problem) area() int {
	sum := 0
	for _, stock := range p.Pieces {
		sum += stock.Count * stock.Area()
	}
	return sum
}

// Prompt describes the region in words, such as "width 7 and height 5".
func (p Problem) Prompt() string {
	return fmt.Sprintf("width %d and height %d", p.Region.W, p.Region.H)
}

// SolvedBy reports whether the placements are exactly the problem's pieces,
// inside the region and without overlap.
func (p Problem) SolvedBy(placements []Placement) bool {
	missing := map[Size]int{}
	for _, stock := range p.Pieces {
		missing[stock.upright()] += stock.Count
	}
	for i, q := range placements {
		if q.X < 0 || q.Y < 0 || q.X+q.W > p.Region.W || q.Y+q.H > p.Region.H || slices.ContainsFunc(placements[:i], q.overlaps) {
			return false
		}
		missing[q.size().upright()]--
	}
	for _, n := range missing {
		if n != 0 {
			return false
		}
	}
	return true
}

// Figure returns placements for drawing. A piece's kind is its index in p.Pieces.
func (p Problem) Figure(placements []Placement) env.Figure {
	figure := make(env.Figure, len(placements))
	for i, q := range placements {
		figure[i] = q.box().Piece(indexOf(p.Pieces, q.size()))
	}
	return figure
}

// indexOf finds a size, turned either way, or returns -1.
func indexOf(pieces []Stock, size Size) int {
	return slices.IndexFunc(pieces, func(s Stock) bool { return s.upright() == size.upright() })
}

// withStock adds pieces to a list that names each size once.
func withStock(pieces []Stock, stock Stock) []Stock {
	if i := indexOf(pieces, stock.Size); i >= 0 {
		pieces[i].Count += stock.Count
		return pieces
	}
	return append(pieces, stock)
}
