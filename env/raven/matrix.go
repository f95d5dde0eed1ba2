package raven

import "math/rand/v2"

// A group is one component of one panel. It describes an entity for every
// slot, of which the layout shows the first few, so each attribute can change
// without regard to the others.
type group struct {
	layout
	levels [entityAttributes][MaxSlots]uint8
	angles [MaxSlots]uint8
}

// A draft is a panel in the making, with a group for each component.
type draft [maxComponents]group

// A matrix is nine panels that obey their rules.
type matrix struct {
	config Config
	rules  []Rules
	cells  [9]draft
}

func (m *matrix) answer() draft { return m.cells[len(m.cells)-1] }

func (m *matrix) component(i int) component { return configs[m.config].components[i] }

func randomMatrix(rng *rand.Rand, config Config) *matrix {
	m := &matrix{config: config}
	for i, c := range configs[config].components {
		m.rules = append(m.rules, c.randomRules(rng))
		for cell, g := range c.randomGroups(rng, m.rules[i]) {
			m.cells[cell][i] = g
		}
	}
	return m
}

// randomGroups draws the component in each cell of a matrix.
func (c component) randomGroups(rng *rand.Rand, rules Rules) (groups [9]group) {
	layouts := c.randomLayouts(rng, rules.Layout)
	var g group
	for cell := range groups {
		if cell%3 == 0 || rules.redrawsEntities() {
			c.redrawEntities(rng, &g, rules.Uniform)
		}
		g.layout = layouts[cell/3][cell%3]
		groups[cell] = g
	}
	for attribute, rule := range rules.Entity {
		if rule.Relation == Constant {
			continue
		}
		levels := rule.randomLevels(rng, c.span(rule.Attribute))
		for cell := range groups {
			groups[cell].levels[attribute] = forAll(levels[cell/3][cell%3])
		}
	}
	return groups
}

func (c component) redrawEntities(rng *rand.Rand, g *group, uniform bool) {
	random := func(levels span) [MaxSlots]uint8 {
		values := forAll(levels.random(rng))
		for i := 1; i < c.slots && !uniform; i++ {
			values[i] = uint8(levels.random(rng))
		}
		return values
	}
	for attribute := range entityAttributes {
		g.levels[attribute] = random(c.span(attribute))
	}
	g.angles = random(span{0, NumAngles - 1})
}

// forAll gives every entity the same level.
func forAll(level int) (values [MaxSlots]uint8) {
	for i := range values {
		values[i] = uint8(level)
	}
	return values
}

func (g *group) entity(i int) Entity {
	return Entity{Shape(g.levels[Type][i]), g.levels[Size][i], g.levels[Color][i], g.angles[i]}
}

func (d *draft) panel(config Config) Panel {
	p := Panel{Config: config}
	slots := p.Slots[:]
	for i, c := range configs[config].components {
		for j, slot := range d[i].order[:d[i].count] {
			slots[slot] = d[i].entity(j)
		}
		slots = slots[c.slots:]
	}
	return p
}
