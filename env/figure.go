package env

// Layout is a list of placed pieces: a [State] or a [Figure].
type Layout interface {
	// Len returns the number of pieces.
	Len() int
	// Piece returns the i-th piece.
	Piece(i int) Piece
}

// Figure is a layout that obeys no rules, such as a drawing read from a file.
type Figure []Piece

// FigureOf copies a layout's pieces.
func FigureOf(l Layout) Figure {
	f := make(Figure, l.Len())
	for i := range f {
		f[i] = l.Piece(i)
	}
	return f
}

// Len returns the number of pieces.
func (f Figure) Len() int { return len(f) }

// Piece returns the i-th piece.
func (f Figure) Piece(i int) Piece { return f[i] }

// Area returns the sum of the pieces' areas.
func (f Figure) Area() float64 {
	sum := 0.0
	for _, p := range f {
		sum += p.Area()
	}
	return sum
}

// Transform returns the figure scaled about the origin and then shifted.
func (f Figure) Transform(scale float64, shift Point) Figure {
	moved := make(Figure, len(f))
	for i, p := range f {
		moved[i] = p.Transform(scale, shift)
	}
	return moved
}

// Mirror returns the figure reflected in the y axis.
func (f Figure) Mirror() Figure {
	mirrored := make(Figure, len(f))
	for i, p := range f {
		corners := p.Corners()
		for j := range corners {
			corners[j].X *= -1
		}
		mirrored[i] = NewPiece(p.Kind, corners...)
	}
	return mirrored
}

// SameSilhouette is the IoU from which two figures count as one.
const SameSilhouette = 0.9

// Resembles reports whether two layouts have nearly one silhouette, however they
// are cut, placed, scaled or mirrored.
func Resembles(a, b Layout) bool {
	first, second := Normalize(a), BothWays(b)
	if min(first.Area(), second[0].Area()) < SameSilhouette*max(first.Area(), second[0].Area()) {
		return false // sooner than clipping would say so
	}
	return IoU(first, second[0]) >= SameSilhouette || IoU(first, second[1]) >= SameSilhouette
}

// BothWays returns a layout from [Normalize], and its mirror image. They count as one silhouette.
func BothWays(l Layout) [2]Figure {
	f := Normalize(l)
	return [2]Figure{f, f.Mirror()}
}

// Bounds returns the smallest box around a layout, or the zero Box if it is empty.
func Bounds(l Layout) Box {
	var bounds Box
	for i := range l.Len() {
		for j, c := range l.Piece(i).Corners() {
			if i == 0 && j == 0 {
				bounds = Box{c, c}
			}
			bounds = bounds.Union(Box{c, c})
		}
	}
	return bounds
}

// Normalize centres a layout's bounding box on the origin and scales its longer
// side to 1, so that [IoU] compares shapes and not positions or sizes.
func Normalize(l Layout) Figure {
	bounds := Bounds(l)
	scale := 1 / bounds.Extent()
	return FigureOf(l).Transform(scale, bounds.Center().Mul(-scale))
}

// IoU returns the intersection over union of two silhouettes where they lie.
// It clips polygons, and is exact if no figure's own pieces overlap.
func IoU(a, b Figure) float64 {
	shared := 0.0
	for _, p := range a {
		for _, q := range b {
			shared += Overlap(p, q)
		}
	}
	if shared == 0 {
		return 0
	}
	return shared / (a.Area() + b.Area() - shared)
}

// Overlap returns the area that two pieces share, by Sutherland–Hodgman clipping.
func Overlap(p, q Piece) float64 {
	var buffers [2][8]Point
	polygon := p.Corners()
	for i, from := range q.Corners() {
		edge := q.corners[(i+1)%q.sides].Sub(from)
		kept := buffers[i%2][:0]
		a := polygon[len(polygon)-1]
		for _, b := range polygon {
			depthA, depthB := edge.cross(a.Sub(from)), edge.cross(b.Sub(from))
			if (depthA > 0) != (depthB > 0) {
				kept = append(kept, a.Add(b.Sub(a).Mul(depthA/(depthA-depthB))))
			}
			if depthB > 0 {
				kept = append(kept, b)
			}
			a = b
		}
		if polygon = kept; len(polygon) == 0 {
			return 0
		}
	}
	return signedArea(polygon)
}
