package tangram

import (
	"cmp"
	"math"

	"github.com/gestalt/gestalt/env"
)

// number is a + b√2. When the square's side is 4, every coordinate of every
// legal figure is such a number with small integers a and b.
type number struct{ a, b int16 }

func (n number) add(m number) number { return number{n.a + m.a, n.b + m.b} }
func (n number) neg() number         { return number{-n.a, -n.b} }
func (n number) float() float64      { return float64(n.a) + float64(float64(n.b)*math.Sqrt2) }

// overRoot2 returns n/√2. Within one piece, a is always even.
func (n number) overRoot2() number { return number{n.b, n.a / 2} }

// rank maps numbers to integers, keeping sums and order exactly. 665857/470832
// is a convergent of √2: no fraction with a smaller denominator lies between
// the two, so using one for the other changes the sign of no number.
func (n number) rank() int32 { return int32(n.a)*470832 + int32(n.b)*665857 }

// vector is an exact point or displacement.
type vector struct{ x, y number }

func (v vector) add(w vector) vector { return vector{v.x.add(w.x), v.y.add(w.y)} }
func (v vector) sub(w vector) vector { return v.add(vector{w.x.neg(), w.y.neg()}) }
func (v vector) point() env.Point    { return env.Point{X: v.x.float(), Y: v.y.float()} }

func (v vector) midpoint(w vector) vector {
	s := v.add(w)
	return vector{number{s.x.a / 2, s.x.b / 2}, number{s.y.a / 2, s.y.b / 2}}
}

func (v vector) compare(w vector) int {
	return cmp.Or(cmp.Compare(v.x.rank(), w.x.rank()), cmp.Compare(v.y.rank(), w.y.rank()))
}

func (v vector) bits() uint64 {
	return uint64(uint16(v.x.a))<<48 | uint64(uint16(v.x.b))<<32 | uint64(uint16(v.y.a))<<16 | uint64(uint16(v.y.b))
}

// symmetry is a left-right flip if it is mirror or more, followed by
// symmetry%8 turns of 45°.
type symmetry uint8

const (
	mirror     symmetry = 8
	symmetries symmetry = 16
)

func (s symmetry) apply(v vector) vector {
	if s >= mirror {
		v.x = v.x.neg()
	}
	for range s % 8 / 2 {
		v = vector{v.y.neg(), v.x}
	}
	if s%2 == 1 {
		v = vector{v.x.add(v.y.neg()).overRoot2(), v.x.add(v.y).overRoot2()}
	}
	return v
}

// reach is how far a polygon extends in each of the eight compass directions,
// as ranks. Directions i and i+4 are opposite. Every edge of every piece faces
// one of them, so they are all the separating axes there are.
type reach [8]int32

func opposite(direction int) int { return (direction + 4) % 8 }

func (v vector) reach() reach {
	x, y := v.x.rank(), v.y.rank()
	return reach{x, x + y, y, y - x, -x, -x - y, -y, x - y}
}

func (r reach) shifted(v vector) reach {
	for i, d := range v.reach() {
		r[i] += d
	}
	return r
}

// depth is positive if two pieces overlap, zero if they touch, and negative if
// they are apart.
func (r *reach) depth(s *reach) int32 {
	return min(r[0]+s[4], r[1]+s[5], r[2]+s[6], r[3]+s[7], r[4]+s[0], r[5]+s[1], r[6]+s[2], r[7]+s[3])
}
