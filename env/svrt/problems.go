package svrt

import (
	"math"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/internal/sketch"
)

// A recipe tries to fill the board with a scene of class 1 (yes) or class 0.
// Each is named for class 1.
type recipe func(b *board, yes bool) bool

var recipes = [NumProblems + 1]recipe{
	1: identicalPair, 2: nearTheOutline, 3: twoTouchingPairs, 4: smallInsideLarge,
	5: twoIdenticalPairs, 6: equallySpacedPairs, 7: twoTriples, 8: copyInside,
	9: largestAtAnEnd, 10: inASquare, 11: touching, 12: smallOnesTogether,
	13: sameOffset, 14: inALine, 15: identicalInASquare, 16: mirroredOutlines,
	17: equidistant, 18: mirroredPositions, 19: sameButForScale, 20: reflectedPair,
	21: sameButForScaleAndAngle, 22: identicalInALine, 23: oneInOneOut,
}

func (b *board) form(r ring) form { return r.randomForm(b.rng) }

// forms returns n that are identical, or all different.
func (b *board) forms(r ring, n int, identical bool) []form {
	forms := slices.Repeat([]form{b.form(r)}, n)
	for i := 1; i < n && !identical; i++ {
		forms[i] = b.form(r)
	}
	return forms
}

// nest makes a scene of a large form and others that are each inside it or not.
func (b *board) nest(outer form, others []form, inside ...bool) bool {
	return b.arrange(func() bool {
		ok := b.dropApart(outer)
		for i, f := range others {
			ok = ok && b.drop(f, 0, b.side(inside[i]))
		}
		return ok
	})
}

func identicalPair(b *board, yes bool) bool { return b.scatter(b.forms(ring{26, 2}, 2, yes)...) }

func nearTheOutline(b *board, yes bool) bool {
	const near, far = 5, 16
	outer, inner := b.form(large), b.form(small)
	return b.arrange(func() bool {
		return b.dropApart(outer) && b.drop(inner, 0, func(p piece) bool {
			return b.inside(p) && (yes && b.pieces[0].nearer(p, near) || !yes && !b.pieces[0].nearer(p, far))
		})
	})
}

// twoTouchingPairs has three touching and one apart in class 0.
func twoTouchingPairs(b *board, yes bool) bool {
	f, third, fourth := b.forms(medium, 4, false), pieceSet(0b11), pieceSet(0)
	if yes {
		third, fourth = 0, 0b100
	}
	return b.arrange(func() bool {
		return b.dropApart(f[0]) && b.drop(f[1], 0b1, b.outside) && b.drop(f[2], third, b.outside) && b.drop(f[3], fourth, b.outside)
	})
}

func smallInsideLarge(b *board, yes bool) bool {
	return b.nest(b.form(large), []form{b.form(small)}, yes)
}

func twoIdenticalPairs(b *board, yes bool) bool {
	return b.scatter(append(b.forms(medium, 2, yes), b.forms(medium, 2, yes)...)...)
}

func equallySpacedPairs(b *board, yes bool) bool {
	return b.lay(func() []env.Point {
		first, second := twoLengths(yes, b.reach, 12, 100)
		p, q := b.spot(), b.spot()
		return []env.Point{p, q, b.around(p, first), b.around(q, second)}
	}, slices.Repeat(b.forms(small, 2, false), 2)...)
}

// twoTriples has three identical pairs in class 0.
func twoTriples(b *board, yes bool) bool {
	kinds := 3
	if yes {
		kinds = 2
	}
	return b.scatter(slices.Repeat(b.forms(medium, kinds, false), 6/kinds)...)
}

// copyInside has the half-size copy outside, or another form inside, in class 0.
func copyInside(b *board, yes bool) bool {
	inside := yes || chance.Coin(b.rng)
	f := b.forms(large, 2, yes || !inside)
	return b.nest(f[0], []form{f[1].moved(0.5, 0)}, inside)
}

func largestAtAnEnd(b *board, yes bool) bool {
	whole := b.form(medium)
	half := whole.moved(0.5, 0)
	if yes {
		return b.lay(b.line, whole, half, half)
	}
	return b.lay(b.line, half, whole, half)
}

func inASquare(b *board, yes bool) bool {
	if yes {
		return b.lay(b.square, b.forms(small, 4, true)...)
	}
	return b.lay(b.nonSquare, b.forms(small, 4, true)...)
}

func touching(b *board, yes bool) bool {
	first, second := b.form(plump(large.outer)), b.form(plump(medium.outer))
	if !yes {
		return b.scatter(first, second)
	}
	return b.arrange(func() bool { return b.dropApart(first) && b.drop(second, 0b1, b.outside) })
}

// smallOnesTogether has a small one beside the medium one in class 0.
func smallOnesTogether(b *board, yes bool) bool {
	forms := append(b.forms(plump(small.outer), 2, false), b.form(plump(medium.outer)))
	if !yes {
		slices.Reverse(forms)
	}
	return b.lay(func() []env.Point {
		for {
			p, gap, third := b.spot(), b.length(18, 36), b.spot()
			q := b.around(p, gap)
			if away := min(third.Distance(p), third.Distance(q)) - gap; away > margin && away < 40 {
				return []env.Point{p, q, third}
			}
		}
	}, forms...)
}

func sameOffset(b *board, yes bool) bool {
	big, little := b.form(plump(32)), b.form(plump(small.outer))
	central := func() env.Point { return env.Point{X: b.length(25, PanelSize-25), Y: b.length(25, PanelSize-25)} }
	offset := func() env.Point { return b.around(env.Point{}, b.reach(0, 60)) }
	return b.lay(func() []env.Point {
		for {
			p, q, first := central(), central(), offset()
			second := first
			if !yes {
				second = offset()
			}
			// The offsets must differ whichever small one goes with whichever large one.
			crossed := q.Add(second).Sub(p).Distance(p.Add(first).Sub(q))
			if p.Distance(q) > 40 && (yes || min(first.Distance(second), crossed) > margin) {
				return []env.Point{p, q, p.Add(first), q.Add(second)}
			}
		}
	}, big, big, little, little)
}

func inALine(b *board, yes bool) bool {
	if yes {
		return b.lay(b.line, b.forms(small, 3, true)...)
	}
	return b.lay(b.triangle, b.forms(small, 3, true)...)
}

func identicalInASquare(b *board, yes bool) bool { return b.lay(b.square, b.forms(small, 4, yes)...) }

func mirroredOutlines(b *board, yes bool) bool {
	pair := b.forms(small, 2, true)
	if yes {
		pair[1] = pair[0].reflected(0)
	}
	return b.lay(func() []env.Point { return b.threePairs(true) }, slices.Repeat(pair, 3)...)
}

func equidistant(b *board, yes bool) bool {
	return b.lay(func() []env.Point {
		centre := b.spot()
		first, second := twoLengths(yes, b.reach, 28, 100)
		third := first
		if !yes {
			third = b.reach(28, 100)
		}
		return []env.Point{b.around(centre, first), b.around(centre, second), b.around(centre, third), centre}
	}, append(b.forms(small, 3, true), b.form(small))...)
}

func mirroredPositions(b *board, yes bool) bool {
	return b.lay(func() []env.Point { return b.threePairs(yes) }, b.forms(small, 6, true)...)
}

func sameButForScale(b *board, yes bool) bool { return b.scaledPair(yes, 0) }

func sameButForScaleAndAngle(b *board, yes bool) bool { return b.scaledPair(yes, b.angle()) }

func (b *board) scaledPair(same bool, degrees float64) bool {
	radius := func() float64 { return math.Exp(b.length(math.Log(10), math.Log(42))) }
	first, second := radius(), radius()
	larger := max(first, second)
	f := b.forms(ring{larger, larger / 10}, 2, same)
	return b.scatter(f[0], f[1].moved(min(first, second)/larger, degrees))
}

func reflectedPair(b *board, yes bool) bool {
	f, angle := b.forms(ring{16, 2}, 2, yes), b.angle()
	return b.lay(func() []env.Point {
		p := b.spot()
		return []env.Point{p, p.Add(sketch.Polar(b.reach(16, 150), angle))}
	}, f[0], f[1].reflected(angle))
}

func identicalInALine(b *board, yes bool) bool { return b.lay(b.line, b.forms(small, 3, yes)...) }

// oneInOneOut has both small ones on the same side in class 0.
func oneInOneOut(b *board, yes bool) bool {
	inside := chance.Coin(b.rng)
	return b.nest(b.form(large), b.forms(small, 2, false), inside, inside != yes)
}
