package pgm

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/puzzle"
)

// A Scheme is a way to make the wrong candidates of an analogy.
type Scheme uint8

const (
	// Normal gives the wrong candidates random values, which complete no relation.
	Normal Scheme = iota
	// Contrasting makes each wrong candidate complete the second row under
	// another relation, so that only the first row tells which is right.
	Contrasting
)

// String returns the scheme's name in VAP's files: "normal", or "lbc" for
// "learning by contrasting".
func (s Scheme) String() string { return [...]string{"normal", "lbc"}[s] }

var (
	analogyRelations = []Relation{Progression, XOR, OR, AND}
	analogyRules     = rulesWith(analogyRelations...)
)

// A row is the first two panels of a row, and some ways to end it.
type row struct {
	panels []Panel // the start, and then the endings
	right  int     // the ending that obeys the rule
	rule   Rule
}

const rowStart = 2

// Analogy draws a VAP-style analogy. Its first row shows one relation on one
// attribute. Only the answer gives the second row that relation, on the same
// attribute or another.
func Analogy(rng *rand.Rand, scheme Scheme) Problem {
	relation := chance.Pick(rng, analogyRelations)
	source := randomRow(rng, relation, 1)
	var target row
	switch scheme {
	case Normal:
		target = randomRow(rng, relation, puzzle.AnalogyCandidates)
	case Contrasting:
		target = contrastingRow(rng, relation)
	default:
		panic(fmt.Sprintf("pgm.Analogy: unknown scheme %d", scheme))
	}
	p := Problem{Task: puzzle.Analogy, Rules: []Rule{source.rule, target.rule}, Context: slices.Concat(source.panels, target.panels[:rowStart])}
	p.Candidates, p.Answer = shuffled(rng, target.panels[rowStart:], target.right)
	return p
}

// steadyCells returns the start of a row and so many endings, with one value
// for each attribute that the rules leave free on their object.
func steadyCells(rng *rand.Rand, endings int, rules ...Rule) []values {
	var v values
	for _, a := range freeAttributes(rules) {
		if involves(rules, a) {
			v[a] = domainOf(a, rules).value(rng)
		}
	}
	return slices.Repeat([]values{v}, rowStart+endings)
}

// randomRow takes its wrong endings from other rows with the same rule, so that
// they are as likely as the right one.
func randomRow(rng *rand.Rand, relation Relation, endings int) row {
	r := row{rule: chance.Pick(rng, rulesWith(relation)), right: rng.IntN(endings)}
	a, d := r.rule.Attribute, domainOf(r.rule.Attribute, []Rule{r.rule})
	want := make([]int, endings)
	for want[r.right] = 1; !slices.Equal(r.rulesShown(), want); {
		lines := distinct(endings, func() line { return d.line(rng, relation) }, func(l line) set { return l[2] })
		chance.Shuffle(rng, lines)
		cells := steadyCells(rng, endings, r.rule)
		cells[0][a], cells[1][a] = lines[r.right][0], lines[r.right][1]
		for i, l := range lines {
			cells[rowStart+i][a] = l[2]
		}
		r.panels = panels(rng, cells)
	}
	return r
}

// contrastingRow starts a progression on one attribute and a logical relation on
// another, and has an ending for each relation. None of that depends on which is right.
func contrastingRow(rng *rand.Rand, relation Relation) row {
	var rising, logical Attribute
	for rising.overlaps(logical) || !rising.sameObject(logical) {
		rising, logical = chance.Pick(rng, rulesWith(Progression)).Attribute, chance.Pick(rng, rulesWith(OR)).Attribute
	}
	rules := []Rule{{rising, Progression}, {logical, XOR}, {logical, OR}, {logical, AND}}
	r := row{right: slices.IndexFunc(rules, func(rule Rule) bool { return rule.Relation == relation })}
	r.rule = rules[r.right]
	for !slices.Equal(r.rulesShown(), []int{1, 1, 1, 1}) {
		steps, sets := domainOf(rising, rules).line(rng, Progression), domainOf(logical, rules).line(rng, OR)
		cells := steadyCells(rng, len(rules), rules...)
		for i := range cells { // an ending repeats the second panel, but for its own rule
			cells[i][rising], cells[i][logical] = steps[min(i, 1)], sets[min(i, 1)]
		}
		for i, rule := range rules {
			a := rule.Attribute
			cells[rowStart+i][a], _ = rule.Relation.third(cells[0][a], cells[1][a])
		}
		r.panels = panels(rng, cells)
	}
	return r
}

// rulesShown counts the rules that hold with each ending, those by chance included.
func (r row) rulesShown() (counts []int) {
	if r.panels == nil {
		return nil
	}
	first, second := r.panels[0].values(), r.panels[1].values()
	for _, ending := range r.panels[rowStart:] {
		count, third := 0, ending.values()
		for _, rule := range analogyRules {
			if a := rule.Attribute; rule.Relation.holds(line{first[a], second[a], third[a]}) {
				count++
			}
		}
		counts = append(counts, count)
	}
	return counts
}
