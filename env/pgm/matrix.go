package pgm

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/puzzle"
)

const maxRules = 4

var (
	matrixRules = rulesWith(everyRelation...)
	// choices says among how many values the candidates choose under each rule,
	// by the number of rules. The candidates are every combination.
	choices = [maxRules + 1][]int{2: {4, 2}, 3: {2, 2, 2}, 4: {2, 2, 2, 1}}
)

// Matrix draws a PGM-style matrix with one to four rules. Any other attribute
// either has one value throughout or is noise.
//
// Only the answer obeys the rules and keeps the values that never change. Each
// wrong value is the right one of another matrix with the same rule, and which
// of those matrices is shown is drawn last, so the candidates hold no hint.
func Matrix(rng *rand.Rand) Problem {
	p := Problem{Task: puzzle.RPM, ByColumns: chance.Coin(rng)}
	for count := 1 + rng.IntN(maxRules); len(p.Rules) < count; {
		if rule := chance.Pick(rng, matrixRules); !governs(p.Rules, rule.Attribute) {
			p.Rules = append(p.Rules, rule)
		}
	}
	tested := slices.Clone(p.Rules)
	// One attribute has too few values for eight candidates.
	for len(tested) == 1 {
		if a := chance.Pick(rng, freeAttributes(tested)); a.sameObject(tested[0].Attribute) {
			tested = append(tested, Rule{a, constant})
		}
	}
	for p.fill(rng, tested); p.misleads(); {
		p.fill(rng, tested)
	}
	return p
}

func governs(rules []Rule, a Attribute) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool { return r.Attribute.overlaps(a) })
}

// freeAttributes lists what is left to choose after the rules. The number of
// shapes is not among them, as it follows from their position.
func freeAttributes(rules []Rule) (free []Attribute) {
	for a := range numAttributes {
		if a != ShapeNumber && !governs(rules, a) {
			free = append(free, a)
		}
	}
	return free
}

// involves reports whether some rule is about the attribute's object.
func involves(rules []Rule, a Attribute) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool { return r.Attribute.sameObject(a) })
}

// cell returns the index in reading order of a line's i-th panel.
func cell(byColumns bool, line, i int) int {
	if byColumns {
		return 3*i + line
	}
	return 3*line + i
}

// fill draws the panels.
func (p *Problem) fill(rng *rand.Rand, tested []Rule) {
	var all [puzzle.MatrixContext + puzzle.MatrixCandidates]values
	candidates := all[puzzle.MatrixContext:]
	answer, stride := rng.IntN(len(candidates)), 1
	for i, rule := range tested {
		n, d := choices[len(tested)][i], domainOf(rule.Attribute, tested)
		options := distinct(n, func() [3]line { return d.lines(rng, rule.Relation) }, func(l [3]line) set { return l[2][2] })
		for j := range puzzle.MatrixContext {
			all[cell(p.ByColumns, j/3, j%3)][rule.Attribute] = options[answer/stride%n][j/3][j%3]
		}
		for j := range candidates {
			candidates[j][rule.Attribute] = options[j/stride%n][2][2]
		}
		stride *= n
	}
	showBothObjects := rng.IntN(3) == 0
	for _, a := range freeAttributes(tested) {
		if !showBothObjects && !involves(tested, a) {
			continue
		}
		d, noisy := domainOf(a, tested), chance.Coin(rng)
		for i := range all {
			if all[i][a] = all[0][a]; i == 0 || noisy {
				all[i][a] = d.value(rng)
			}
		}
	}
	p.Context = panels(rng, all[:puzzle.MatrixContext])
	p.Candidates, p.Answer = shuffled(rng, panels(rng, candidates), answer)
}

// misleads reports whether the context shows, by chance, a relation that the answer breaks.
func (p *Problem) misleads() bool {
	var cells [9]values
	for i, panel := range append(slices.Clip(p.Context), p.Candidates[p.Answer]) {
		cells[i] = panel.values()
	}
	for a := range numAttributes {
		for _, byColumns := range []bool{false, true} {
			var lines [3]line
			for i := range cells {
				lines[i/3][i%3] = cells[cell(byColumns, i/3, i%3)][a]
			}
			for r := range constant + 1 {
				if last, ok := r.predicts(lines); ok && last != lines[2][2] {
					return true
				}
			}
		}
	}
	return false
}
