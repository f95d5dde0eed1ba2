package raven

import "math/rand/v2"

// A table holds an attribute's value in each row and column of a matrix.
type table[T int | slotSet] [3][3]T

func (s span) random(rng *rand.Rand) int { return s.low + rng.IntN(s.high-s.low+1) }

// randomExcept draws any level but one.
func (s span) randomExcept(rng *rand.Rand, level int) int {
	other := span{s.low, s.high - 1}.random(rng)
	if other >= level {
		other++
	}
	return other
}

// randomLevels draws values of Number, Type, Size or Color that obey the rule.
func (r Rule) randomLevels(rng *rand.Rand, levels span) (t table[int]) {
	if r.Relation == DistributeThree {
		return distributeThree(rng, func() int { return levels.random(rng) })
	}
	for row := range t {
		t[row] = r.randomRow(rng, levels)
	}
	// Adding colour 0 twice would not show whether the rule adds or subtracts.
	for r.Relation == Arithmetic && r.Attribute == Color && t[0][1] == 0 && t[1][1] == 0 {
		t[1] = r.randomRow(rng, levels)
	}
	return t
}

func (r Rule) randomRow(rng *rand.Rand, levels span) [3]int {
	third := func(a, b int) int { return r.sum(a, b, r.Step) }
	for {
		a := levels.random(rng)
		if r.Relation != Arithmetic {
			if levels.contains(a + 2*r.Step) {
				return [3]int{a, a + r.Step, a + 2*r.Step}
			}
			continue
		}
		// If any second value keeps the third in range, the lowest does.
		for levels.contains(third(a, levels.low)) {
			if b := levels.random(rng); levels.contains(third(a, b)) {
				return [3]int{a, b, third(a, b)}
			}
		}
	}
}

// distributeThree arranges three distinct values in a Latin square.
func distributeThree[T int | slotSet](rng *rand.Rand, random func() T) table[T] {
	a, b, c := random(), random(), random()
	for a == b || b == c || a == c {
		b, c = random(), random()
	}
	if rng.IntN(2) == 0 {
		return table[T]{{a, b, c}, {b, c, a}, {c, a, b}}
	}
	return table[T]{{a, b, c}, {c, a, b}, {b, c, a}}
}
