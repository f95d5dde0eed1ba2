package env

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPixelsHoldTheAreaCovered(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	point := func() Point { return Point{rng.Float64()*13 - 3, rng.Float64()*11 - 3} } // some are out of view
	pixels := make([]float32, 5*7)
	for range 500 {
		triangle := NewPiece(0, point(), point(), point())
		Raster{5, 7}.Draw(pixels, Figure{triangle}, Box{Max: Point{7, 5}})
		for i, got := range pixels {
			corner := Point{float64(i % 7), float64(i / 7)}
			if want := Overlap(triangle, Box{corner, corner.Add(Point{1, 1})}.Piece(0)); math.Abs(float64(got)-want) > 1e-5 {
				t.Fatalf("%v covers %g of the pixel at %v, drawn as %g", triangle, want, corner, got)
			}
		}
	}
}

func TestIoU(t *testing.T) {
	square := Figure{Box{Max: Point{2, 2}}.Piece(0)}
	halves := Figure{NewPiece(0, Point{0, 0}, Point{2, 0}, Point{0, 2}), NewPiece(0, Point{2, 2}, Point{2, 0}, Point{0, 2})}
	for name, c := range map[string]struct{ got, want float64 }{
		"cut in two": {IoU(square, halves), 1},
		"half":       {IoU(square, halves[:1]), 0.5},
		"shifted":    {IoU(square, halves.Transform(1, Point{1, 1})), 1.0 / 7},
		"touching":   {IoU(square, square.Transform(1, Point{2, 0})), 0},
		"normalized": {IoU(Normalize(square), Normalize(halves.Transform(3, Point{9, -4}))), 1},
	} {
		if math.Abs(c.got-c.want) > 1e-12 {
			t.Errorf("%s: %g, want %g", name, c.got, c.want)
		}
	}
}
