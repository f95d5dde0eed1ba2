package svrt

import (
	"image"
	"math"
	"math/cmplx"
	"slices"
)

// The checker classifies a scene from its geometry, in complex numbers, and
// from its pixels. It ignores the order of the shapes, and shares no logic with
// the generator.

type curve struct {
	centre complex128
	points []complex128 // from the centre
	radius float64      // root mean square
}

func curves(s Scene) (all []curve) {
	for _, shape := range s {
		c := curve{centre: complex(float64(shape.Center.X), float64(shape.Center.Y))}
		for _, p := range shape.Outline {
			c.points = append(c.points, complex(p.X, p.Y))
			c.radius += (p.X*p.X + p.Y*p.Y) / float64(len(shape.Outline))
		}
		c.radius = math.Sqrt(c.radius)
		all = append(all, c)
	}
	return all
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func (c curve) to(d curve) complex128 { return d.centre - c.centre }

func (c curve) distance(d curve) float64 { return cmplx.Abs(c.to(d)) }

// similar returns the scale and turn that map c to d, or 0 if there is none.
func (c curve) similar(d curve) complex128 {
	factor := d.points[0] / c.points[0]
	if slices.EqualFunc(c.points, d.points, func(p, q complex128) bool { return cmplx.Abs(p*factor-q) < 1e-6 }) {
		return factor
	}
	return 0
}

func (c curve) same(d curve) bool { return cmplx.Abs(c.similar(d)-1) < 1e-6 }

func (c curve) scaled(d curve) bool { f := c.similar(d); return real(f) > 0 && near(imag(f), 0, 1e-6) }

// reflects reports whether d is c's mirror image in their bisector.
func (c curve) reflects(d curve) bool {
	c.points = slices.Clone(c.points)
	axis := c.to(d) / complex(c.distance(d), 0)
	for i, p := range c.points {
		c.points[i] = -axis * axis * cmplx.Conj(p)
	}
	return cmplx.Abs(c.similar(d)-1) < 0.15
}

// holds goes by the winding number.
func (c curve) holds(d curve) bool {
	turn, at := 0.0, c.to(d)+d.points[0]
	for i, p := range c.points {
		turn += cmplx.Phase((c.points[(i+1)%len(c.points)] - at) / (p - at))
	}
	return math.Abs(turn) > math.Pi
}

func (c curve) gap(d curve) float64 {
	least := math.Inf(1)
	for _, p := range c.points {
		for _, q := range d.points {
			v := c.to(d) + q - p
			least = min(least, real(v)*real(v)+imag(v)*imag(v))
		}
	}
	return math.Sqrt(least)
}

// between reports whether b lies on the way from a to c.
func between(a, b, c curve) bool {
	along := a.to(b) / a.to(c)
	return real(along) > 0 && real(along) < 1 && math.Abs(imag(along))*a.distance(c) < 2
}

func square(c []curve) bool {
	return cmplx.Abs(c[0].to(c[1])*1i-c[1].to(c[2])) < 3 && cmplx.Abs(c[0].to(c[1])-c[3].to(c[2])) < 3
}

func allSame(c ...curve) bool {
	return !slices.ContainsFunc(c, func(d curve) bool { return !c[0].same(d) })
}

// mirrored reports whether each curve has a twin across the middle.
func mirrored(c []curve, twin func(a, b curve) bool) bool {
	return !slices.ContainsFunc(c, func(a curve) bool {
		return !slices.ContainsFunc(c, func(b curve) bool { return b.centre == PanelSize-1-cmplx.Conj(a.centre) && twin(a, b) })
	})
}

// inSomeOrder reports whether the rule holds for some order of c[from:].
func inSomeOrder(c []curve, from int, rule func() bool) bool {
	if from == len(c) {
		return rule()
	}
	for i := from; i < len(c); i++ {
		c[from], c[i] = c[i], c[from]
		ok := inSomeOrder(c, from+1, rule)
		c[from], c[i] = c[i], c[from]
		if ok {
			return true
		}
	}
	return false
}

// clusters returns, in order, how many shapes each connected patch of ink has.
func clusters(s Scene) (sizes []int) {
	picture, counted := s.Image(), make([]bool, len(s))
	start := func(shape Shape) image.Point {
		return shape.Center.Add(image.Pt(int(math.Round(shape.Outline[0].X)), int(math.Round(shape.Outline[0].Y))))
	}
	var erase func(at image.Point)
	erase = func(at image.Point) {
		if grey := &picture.Pix[picture.PixOffset(at.X, at.Y)]; *grey == 0 {
			*grey = 255
			for i := range 9 {
				erase(at.Add(image.Pt(i%3-1, i/3-1)))
			}
		}
	}
	for _, shape := range s {
		erase(start(shape))
		size := 0
		for i, other := range s {
			if at := start(other); !counted[i] && picture.GrayAt(at.X, at.Y).Y != 0 {
				counted[i], size = true, size+1
			}
		}
		if size > 0 {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	return sizes
}

func inClassOne(problem int, s Scene) bool {
	c := curves(s)
	return inSomeOrder(c, 0, map[int]func() bool{
		1: func() bool { return allSame(c...) },
		2: func() bool { return c[0].holds(c[1]) && c[0].gap(c[1]) < 10 },
		3: func() bool { return slices.Equal(clusters(s), []int{2, 2}) },
		4: func() bool { return c[0].holds(c[1]) },
		5: func() bool { return allSame(c[:2]...) && allSame(c[2:]...) },
		6: func() bool {
			return allSame(c[:2]...) && allSame(c[2:]...) && near(c[0].distance(c[1]), c[2].distance(c[3]), 3)
		},
		7:  func() bool { return allSame(c[:3]...) && allSame(c[3:]...) },
		8:  func() bool { return c[0].holds(c[1]) && c[0].scaled(c[1]) },
		9:  func() bool { return allSame(c[1:]...) && between(c[0], c[1], c[2]) },
		10: func() bool { return square(c) },
		11: func() bool { return len(clusters(s)) == 1 },
		12: func() bool {
			return c[2].radius > max(c[0].radius, c[1].radius) && c[0].distance(c[1]) < min(c[2].distance(c[0]), c[2].distance(c[1]))
		},
		13: func() bool {
			return allSame(c[:2]...) && allSame(c[2:]...) && cmplx.Abs(c[0].to(c[2])-c[1].to(c[3])) < 3
		},
		14: func() bool { return between(c[0], c[1], c[2]) },
		15: func() bool { return square(c) && allSame(c...) },
		16: func() bool { return !allSame(c...) && mirrored(c, curve.reflects) },
		17: func() bool {
			return allSame(c[1:]...) && near(c[0].distance(c[1]), c[0].distance(c[2]), 3) &&
				near(c[0].distance(c[2]), c[0].distance(c[3]), 3) && near(c[0].distance(c[3]), c[0].distance(c[1]), 3)
		},
		18: func() bool { return mirrored(c, curve.same) },
		19: func() bool { return c[0].scaled(c[1]) },
		20: func() bool { return c[0].reflects(c[1]) },
		21: func() bool { return c[0].similar(c[1]) != 0 },
		22: func() bool { return between(c[0], c[1], c[2]) && allSame(c...) },
		23: func() bool { return c[0].holds(c[1]) && !c[0].holds(c[2]) },
	}[problem])
}
