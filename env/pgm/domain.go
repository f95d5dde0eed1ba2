package pgm

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/internal/chance"
)

// maxVariety is the most sizes, colours or shape types that one panel shows.
const maxVariety = 3

// A domain is the values that an attribute may take in one problem.
type domain struct {
	low, high    int // levels, from low up to but not including high
	fewest, most int // levels in a set
	plain        int // the most levels in a set that no logical relation governs
}

// domainOf leaves every panel enough objects to show what the rules ask of them.
func domainOf(a Attribute, rules []Rule) domain {
	objects := 1
	for _, rule := range rules {
		if rule.Relation.isLogical() && rule.Attribute.sameObject(a) && !rule.Attribute.isLayout() {
			objects = maxVariety
		}
	}
	d := domain{high: attributes[a].levels, fewest: 1, most: maxVariety, plain: 1}
	switch a {
	case ShapeNumber:
		d.low = objects
	case ShapePosition:
		d.fewest, d.most, d.plain = objects, NumSlots-1, NumSlots-1
	case LineType:
		d.fewest, d.most, d.plain = objects, objects+2, objects
	}
	return d
}

// randomSet draws so many levels from low up to high.
func randomSet(rng *rand.Rand, size, low, high int) (s set) {
	for s.size() < size {
		s |= 1 << (low + rng.IntN(high-low))
	}
	return s
}

func (d domain) setOfAtMost(rng *rand.Rand, most int) set {
	return randomSet(rng, d.fewest+rng.IntN(most-d.fewest+1), d.low, d.high)
}

func (d domain) value(rng *rand.Rand) set { return d.setOfAtMost(rng, d.plain) }

func (d domain) contains(s set) bool { return d.fewest <= s.size() && s.size() <= d.most }

// line draws a progression or a logical relation.
func (d domain) line(rng *rand.Rand, r Relation) line {
	if r == Progression {
		return d.progression(rng, 1+rng.IntN(2))
	}
	for {
		a, b := d.setOfAtMost(rng, d.most), d.setOfAtMost(rng, d.most)
		// Without a level in common, XOR and OR would look alike.
		if c, ok := r.third(a, b); ok && a&b != 0 && d.contains(c) {
			return line{a, b, c}
		}
	}
}

func (d domain) progression(rng *rand.Rand, step int) line {
	first := randomSet(rng, 1, d.low, d.high-2*step)
	return line{first, first << step, first << (2 * step)}
}

// lines draws an attribute's values in a whole matrix.
func (d domain) lines(rng *rand.Rand, r Relation) [3]line {
	switch r {
	case constant:
		v := d.value(rng)
		return [3]line{{v, v, v}, {v, v, v}, {v, v, v}}
	case Progression:
		step := 1 + rng.IntN(2)
		return [3]line{d.progression(rng, step), d.progression(rng, step), d.progression(rng, step)}
	case ConsistentUnion:
		three := line(distinct(len(line{}), func() set { return d.value(rng) }, func(s set) set { return s }))
		lines := [3]line{three, three, three}
		for i := range lines {
			chance.Shuffle(rng, lines[i][:])
		}
		return lines
	}
	return [3]line{d.line(rng, r), d.line(rng, r), d.line(rng, r)}
}

// distinct draws n things with different keys.
func distinct[T set | line | [3]line](n int, draw func() T, key func(T) set) (drawn []T) {
	for len(drawn) < n {
		next := draw()
		if !slices.ContainsFunc(drawn, func(earlier T) bool { return key(earlier) == key(next) }) {
			drawn = append(drawn, next)
		}
	}
	return drawn
}
