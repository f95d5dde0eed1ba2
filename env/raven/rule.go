package raven

import (
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/internal/chance"
)

// An Attribute is something about a component that a rule can govern.
type Attribute uint8

// The attributes. Type, Size and Color belong to each entity; Number and
// Position to the layout.
const (
	Type Attribute = iota
	Size
	Color
	Number
	Position
)

const entityAttributes = Color + 1

// A Relation says how an attribute changes along a row.
type Relation uint8

// The relations.
const (
	Constant        Relation = iota // stays the same
	Progression                     // moves by Step in each column
	Arithmetic                      // the third is the first plus Step times the second
	DistributeThree                 // each row permutes the same three values
)

// A Rule is a relation on an attribute. A constant layout is written as
// Constant on Position.
type Rule struct {
	Relation  Relation
	Attribute Attribute
	Step      int // ±1 or ±2 for Progression, ±1 for Arithmetic, otherwise 0
}

// Rules govern one component of a problem.
type Rules struct {
	Layout Rule
	Entity [entityAttributes]Rule // indexed by Type, Size and Color
	// Uniform says that the entities of a panel are all alike. Otherwise each
	// has its own angle and its own value of every Constant attribute.
	Uniform bool
}

// shared reports whether a panel's entities have one value of the attribute.
func (r Rules) shared(attribute Attribute) bool {
	return r.Uniform || r.Entity[attribute].Relation != Constant
}

// redrawsEntities reports whether entities lose their identity along a row,
// which turns the attributes that they do not share into noise.
func (r Rules) redrawsEntities() bool {
	return !r.Uniform && (r.Layout.Attribute == Number || r.Layout.Relation == Arithmetic)
}

var (
	layoutChoices = []Rule{
		{Constant, Position, 0},
		{Progression, Number, 0}, {Arithmetic, Number, 0}, {DistributeThree, Number, 0},
		{Progression, Position, 0}, {Arithmetic, Position, 0}, {DistributeThree, Position, 0},
	}
	entityChoices = [entityAttributes][]Rule{
		Type:  {{Constant, Type, 0}, {Progression, Type, 0}, {DistributeThree, Type, 0}},
		Size:  {{Constant, Size, 0}, {Progression, Size, 0}, {Arithmetic, Size, 0}, {DistributeThree, Size, 0}},
		Color: {{Constant, Color, 0}, {Progression, Color, 0}, {Arithmetic, Color, 0}, {DistributeThree, Color, 0}},
	}
)

func (c component) randomRules(rng *rand.Rand) Rules {
	rules := Rules{Layout: c.randomRule(rng, layoutChoices), Uniform: rng.IntN(4) == 0}
	for attribute, choices := range entityChoices {
		rules.Entity[attribute] = c.randomRule(rng, choices)
	}
	return rules
}

// randomRule draws one of the choices and its step, until the component has
// room for them.
func (c component) randomRule(rng *rand.Rand, choices []Rule) Rule {
	for {
		rule := chance.Pick(rng, choices)
		switch rule.Relation {
		case Progression:
			rule.Step = chance.Pick(rng, []int{-2, -1, 1, 2})
		case Arithmetic:
			rule.Step = chance.Pick(rng, []int{-1, 1})
		}
		if c.permits(rule) {
			return rule
		}
	}
}

func (c component) permits(rule Rule) bool {
	levels := c.span(rule.Attribute)
	room := levels.high - levels.low
	switch rule.Relation {
	case Progression:
		return room >= 2*max(rule.Step, -rule.Step)
	case Arithmetic:
		return room > 0 && rule.sum(levels.low, levels.low, 1) <= levels.high
	case DistributeThree:
		return room >= 2
	}
	return true
}

// sum adds or subtracts levels. Sizes count from 1, though their levels do not.
func (r Rule) sum(a, b, sign int) int {
	if r.Attribute == Size {
		b++
	}
	return a + sign*b
}
