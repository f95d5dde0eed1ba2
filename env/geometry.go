package env

import "math"

// Point is a position or a displacement in the plane.
type Point struct{ X, Y float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Mul returns p scaled by k.
func (p Point) Mul(k float64) Point { return Point{p.X * k, p.Y * k} }

// Dot returns the inner product of p and q.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Distance returns how far p is from q.
func (p Point) Distance(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

func (p Point) cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Box is an upright rectangle.
type Box struct{ Min, Max Point }

// Size returns the box's width and height.
func (b Box) Size() Point { return b.Max.Sub(b.Min) }

// Center returns the middle of the box.
func (b Box) Center() Point { return b.Min.Add(b.Max).Mul(0.5) }

// Extent returns the length of the box's longer side.
func (b Box) Extent() float64 { return max(b.Size().X, b.Size().Y) }

// Square returns the square of the given side that has the box's centre.
func (b Box) Square(side float64) Box {
	half := Point{side / 2, side / 2}
	return Box{b.Center().Sub(half), b.Center().Add(half)}
}

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{
		Point{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y)},
		Point{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y)},
	}
}

// Locate returns where p lies across the box: (0, 0) at Min and (1, 1) at Max.
func (b Box) Locate(p Point) Point {
	p, size := p.Sub(b.Min), b.Size()
	return Point{p.X / size.X, p.Y / size.Y}
}

// Piece returns the box as a piece of the given kind.
func (b Box) Piece(kind int) Piece {
	return NewPiece(kind, b.Min, Point{b.Max.X, b.Min.Y}, b.Max, Point{b.Min.X, b.Max.Y})
}

// Piece is a placed triangle or convex quadrilateral. It is a plain value, so
// passing pieces around allocates nothing.
type Piece struct {
	Kind    int
	sides   int
	corners [4]Point
}

// NewPiece returns the piece with three or four corners, given in order around
// it in either direction.
func NewPiece(kind int, corners ...Point) Piece {
	if len(corners) != 3 && len(corners) != 4 {
		panic("env: a piece has three or four corners")
	}
	p := Piece{Kind: kind, sides: len(corners)}
	copy(p.corners[:], corners)
	if signedArea(corners) < 0 {
		p.corners[0], p.corners[2] = p.corners[2], p.corners[0]
	}
	return p
}

// Corners returns the piece's corners, clockwise as drawn.
func (p Piece) Corners() []Point { return p.corners[:p.sides] }

// Area returns the piece's area.
func (p Piece) Area() float64 { return signedArea(p.Corners()) }

// Center returns the mean of the corners, which is the centroid of a triangle
// or a parallelogram.
func (p Piece) Center() Point {
	var sum Point
	for _, c := range p.Corners() {
		sum = sum.Add(c)
	}
	return sum.Mul(1 / float64(p.sides))
}

// Transform returns the piece scaled about the origin and then shifted.
func (p Piece) Transform(scale float64, shift Point) Piece {
	for i := range p.sides {
		p.corners[i] = p.corners[i].Mul(scale).Add(shift)
	}
	return p
}

// signedArea is positive for a polygon that runs clockwise as drawn.
func signedArea(polygon []Point) float64 {
	sum := 0.0
	for i := 2; i < len(polygon); i++ {
		sum += polygon[i-1].Sub(polygon[0]).cross(polygon[i].Sub(polygon[0]))
	}
	return sum / 2
}
