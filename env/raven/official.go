package raven

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/puzzle"
)

// The schemes of the three datasets. Each returns the answer first.

const officialCandidates = puzzle.MatrixCandidates

// movableTargets is targets less the position of a full grid.
func (m *matrix) movableTargets(rng *rand.Rand, d draft) []target {
	return slices.DeleteFunc(m.targets(rng), func(t target) bool {
		return t.attribute == Position && d[t.component].count == m.component(t.component).slots
	})
}

// altered changes one target as RAVEN does: each entity gets its own new level,
// and a new number of entities are all drawn afresh.
func (m *matrix) altered(rng *rand.Rand, d draft, t target) draft {
	c, g := m.component(t.component), &d[t.component]
	switch levels := c.span(t.attribute); t.attribute {
	case Number:
		g.layout = c.randomLayout(rng, levels.randomExcept(rng, g.count))
		c.redrawEntities(rng, g, m.rules[t.component].Uniform)
	case Position:
		for old := g.occupied(); g.occupied() == old; {
			g.layout = c.randomLayout(rng, g.count)
		}
	default:
		for i, old := range g.levels[t.attribute][:c.slots] {
			g.levels[t.attribute][i] = uint8(levels.randomExcept(rng, int(old)))
		}
	}
	return d
}

func (m *matrix) ravenCandidates(rng *rand.Rand) []draft {
	candidates, targets := []draft{m.answer()}, m.movableTargets(rng, m.answer())
	for len(candidates) < officialCandidates {
		candidates = m.appendDistinct(candidates, m.altered(rng, m.answer(), chance.Pick(rng, targets)))
	}
	return candidates
}

func (m *matrix) fairCandidates(rng *rand.Rand) []draft {
	candidates := []draft{m.answer()}
	// No attribute changes twice in a line of descent, so none changes back.
	var changed [officialCandidates][Position + 1]bool
	for len(candidates) < officialCandidates {
		parent, child := rng.IntN(len(candidates)), len(candidates)
		t := chance.Pick(rng, m.movableTargets(rng, candidates[parent]))
		if changed[parent][t.attribute] {
			continue
		}
		changed[child] = changed[parent]
		changed[child][t.attribute] = true
		candidates = m.appendDistinct(candidates, m.altered(rng, candidates[parent], t))
	}
	return candidates
}

func (m *matrix) impartialCandidates(rng *rand.Rand) []draft {
	for {
		targets := m.movableTargets(rng, m.answer())
		targets = targets[:min(3, len(targets))]
		slices.SortFunc(targets, func(a, b target) int { return a.rank() - b.rank() })
		candidates := []draft{m.answer()}
		for _, t := range targets {
			if t.attribute == Number {
				candidates = m.appendRecounted(rng, candidates, t.component)
				continue
			}
			donor := m.altered(rng, m.answer(), t)[t.component]
			if t.attribute != Position && m.rules[t.component].shared(t.attribute) {
				donor.levels[t.attribute] = forAll(int(donor.levels[t.attribute][0]))
			}
			candidates = appendCrossed(candidates, candidates, t, &donor)
		}
		if m.allDistinct(candidates) {
			return candidates
		}
	}
}

// rank sorts Number last. A grid can always change it, so it makes up the
// eight candidates when there are fewer than three targets.
func (t target) rank() int {
	if t.attribute == Number {
		return 1
	}
	return 0
}

// appendRecounted fills up the candidates with copies of those so far that
// have other numbers of entities, reusing the entities that are there.
func (m *matrix) appendRecounted(rng *rand.Rand, bases []draft, i int) []draft {
	c, answer := m.component(i), m.answer()[i]
	most := c.slots
	if bases[len(bases)-1][i].layout != answer.layout {
		most-- // a full grid would hide the change of position
	}
	var counts []int
	for count := 1; count <= most; count++ {
		if count != answer.count {
			counts = append(counts, count)
		}
	}
	chance.Shuffle(rng, counts)
	candidates := bases
	for round := 0; len(candidates) < officialCandidates; round++ {
		count := chance.Pick(rng, counts)
		if round < len(counts) {
			count = counts[round]
		}
		// Bases that differ only in position must still differ afterwards.
		unmoved, moved := c.randomLayout(rng, count), c.randomLayout(rng, count)
		for _, d := range bases {
			g := &d[i]
			if g.layout == answer.layout {
				g.layout = unmoved
			} else {
				g.layout = moved
			}
			g.repeatEntities(answer.count)
			candidates = append(candidates, d)
		}
	}
	return candidates
}

// repeatEntities makes the entities after the first n copies of those.
func (g *group) repeatEntities(n int) {
	for i := n; i < MaxSlots; i++ {
		for attribute := range g.levels {
			g.levels[attribute][i] = g.levels[attribute][i-n]
		}
		g.angles[i] = g.angles[i-n]
	}
}
