package raven

import (
	"math/bits"
	"math/rand/v2"
)

// A slotSet has bit i set if a component's slot i is occupied.
type slotSet uint16

func (s slotSet) count() int { return bits.OnesCount16(uint16(s)) }

// A layout puts a component's i-th entity in slot order[i], for i below count.
// The order goes on through the empty slots, so the count can change by itself.
type layout struct {
	count int
	order [MaxSlots]uint8
}

func (l layout) occupied() (set slotSet) {
	for _, slot := range l.order[:l.count] {
		set |= 1 << slot
	}
	return set
}

// randomLayout puts entities in random slots.
func (c component) randomLayout(rng *rand.Rand, count int) layout {
	l := layout{count: count}
	for i := 1; i < c.slots; i++ {
		j := rng.IntN(i + 1)
		l.order[i] = l.order[j]
		l.order[j] = uint8(i)
	}
	return l
}

// layoutOf puts entities in the given slots, in a random order.
func (c component) layoutOf(rng *rand.Rand, set slotSet) layout {
	l := layout{count: set.count()}
	nextFull, nextEmpty := 0, l.count
	shuffled := c.randomLayout(rng, 0)
	for _, slot := range shuffled.order[:c.slots] {
		next := &nextEmpty
		if set>>slot&1 == 1 {
			next = &nextFull
		}
		l.order[*next] = slot
		*next++
	}
	return l
}

// randomLayouts draws the nine layouts of a matrix that obeys the rule.
func (c component) randomLayouts(rng *rand.Rand, rule Rule) (layouts [3][3]layout) {
	switch {
	case rule.Attribute == Number:
		for row, counts := range rule.randomLevels(rng, c.span(Number)) {
			for column, count := range counts {
				layouts[row][column] = c.randomLayout(rng, count)
			}
		}
	case rule.Relation == Constant || rule.Relation == Progression:
		counts := span{1, c.slots - 2*max(rule.Step, -rule.Step)}
		for row := range layouts {
			l := c.randomLayout(rng, counts.random(rng))
			for column := range layouts[row] {
				layouts[row][column] = l
				for i, slot := range l.order[:c.slots] {
					l.order[i] = uint8((int(slot) + rule.Step + c.slots) % c.slots)
				}
			}
		}
	default:
		for row, sets := range c.randomSets(rng, rule) {
			for column, set := range sets {
				layouts[row][column] = c.layoutOf(rng, set)
			}
		}
	}
	return layouts
}

// randomSets draws slots that obey DistributeThree or Arithmetic on Position,
// where adding is union and subtracting is difference.
func (c component) randomSets(rng *rand.Rand, rule Rule) (t table[slotSet]) {
	counts := span{1, c.slots - 1}
	if rule.Relation == DistributeThree {
		count := counts.random(rng)
		return distributeThree(rng, func() slotSet { return c.randomLayout(rng, count).occupied() })
	}
	if rule.Step < 0 {
		counts.low = (c.slots + 1) / 2
	}
	random := func() slotSet { return c.randomLayout(rng, counts.random(rng)).occupied() }
	for row := range t {
		for a := random(); t[row][2] == 0; {
			if b := random(); rule.Step < 0 {
				t[row] = [3]slotSet{a, b, a &^ b}
			} else if b&^a != 0 {
				t[row] = [3]slotSet{a, b, a | b}
			}
		}
	}
	return t
}
