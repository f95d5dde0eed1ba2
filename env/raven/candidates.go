package raven

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/internal/chance"
)

// A target is an attribute of one component.
type target struct {
	component int
	attribute Attribute
}

// targets lists, in random order, what cannot change in the answer without
// breaking a rule.
func (m *matrix) targets(rng *rand.Rand) []target {
	var targets []target
	for i, rules := range m.rules {
		c := m.component(i)
		if c.slots > 1 {
			targets = append(targets, target{i, Number})
		}
		if c.slots > 1 && rules.Layout.Attribute == Position {
			targets = append(targets, target{i, Position})
		}
		for attribute := range entityAttributes {
			noise := rules.redrawsEntities() && !rules.shared(attribute)
			if levels := c.span(attribute); !noise && levels.low < levels.high {
				targets = append(targets, target{i, attribute})
			}
		}
	}
	chance.Shuffle(rng, targets)
	return targets
}

// A gist is what tells candidates apart: the occupied slots of each component
// and how often each level occurs there. Candidates that differ only in
// angles, or in which entity has which level, could both be right.
type gist [maxComponents]struct {
	occupied slotSet
	tallies  [entityAttributes]uint64 // four bits for each level
}

func (m *matrix) gist(d *draft) (g gist) {
	for i := range m.rules {
		g[i].occupied = d[i].occupied()
		at := places[m.component(i).firstPlace]
		for j := range d[i].count {
			e := d[i].entity(j)
			if e.Type == Square && e.Size > 0 && at.squareHalfSide(e.Size) == at.squareHalfSide(e.Size-1) {
				e.Size-- // the smallest squares round to the same pixels
			}
			g[i].tallies[Type] += 1 << (4 * e.Type)
			g[i].tallies[Size] += 1 << (4 * e.Size)
			g[i].tallies[Color] += 1 << (4 * e.Color)
		}
	}
	return g
}

func (m *matrix) allDistinct(candidates []draft) bool {
	seen := make([]gist, 0, officialCandidates)
	for i := range candidates {
		g := m.gist(&candidates[i])
		if slices.Contains(seen, g) {
			return false
		}
		seen = append(seen, g)
	}
	return true
}

// appendDistinct appends a candidate unless it is like an earlier one.
func (m *matrix) appendDistinct(candidates []draft, d draft) []draft {
	if longer := append(candidates, d); m.allDistinct(longer) {
		return longer
	}
	return candidates
}

// appendCrossed appends a copy of each base that takes the target from donor.
func appendCrossed(candidates, bases []draft, t target, donor *group) []draft {
	for _, d := range bases {
		switch g := &d[t.component]; t.attribute {
		case Number:
			g.count = donor.count
		case Position:
			g.order = donor.order
		default:
			g.levels[t.attribute] = donor.levels[t.attribute]
		}
		candidates = append(candidates, d)
	}
	return candidates
}
