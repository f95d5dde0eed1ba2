package raven

import "math/rand/v2"

// contrastiveCandidates crosses the answer, which it returns first, with the
// answer of another matrix in two targets. Old and new values then come from
// one distribution, and each of the four candidates is as likely as any other
// to be the original. Values drawn uniformly would stand out, since rules
// favour some levels.
//
// It returns nil if two candidates come out alike. The caller must then draw a
// new matrix: retrying on this one would bring in a bias against common values.
func (m *matrix) contrastiveCandidates(rng *rand.Rand) []draft {
	targets := m.targets(rng)
	if len(targets) < 2 {
		return nil
	}
	candidates := append(make([]draft, 0, 4), m.answer())
	for _, t := range targets[:2] {
		candidates = appendCrossed(candidates, candidates, t, m.donor(rng, t))
	}
	if !m.allDistinct(candidates) {
		return nil
	}
	return candidates
}

// nearMisses returns the answer, and then copies of it that each take one
// target from another matrix. Two of those may be alike.
func (m *matrix) nearMisses(rng *rand.Rand) []draft {
	candidates, targets := []draft{m.answer()}, m.movableTargets(rng, m.answer())
	for len(candidates) < officialCandidates {
		t := targets[(len(candidates)-1)%len(targets)]
		if longer := appendCrossed(candidates, candidates[:1], t, m.donor(rng, t)); m.gist(&longer[len(candidates)]) != m.gist(&longer[0]) {
			candidates = longer
		}
	}
	return candidates
}

// donor draws the answer of another matrix, with another rule on the target.
func (m *matrix) donor(rng *rand.Rand, t target) *group {
	c := m.component(t.component)
	groups := c.randomGroups(rng, c.similarRules(rng, m.rules[t.component], t.attribute))
	return &groups[len(groups)-1]
}

// similarRules redraws the rule on an attribute, among those that leave the
// same targets and the same attributes shared between entities.
func (c component) similarRules(rng *rand.Rand, rules Rules, attribute Attribute) Rules {
	for other := rules; ; {
		if attribute < entityAttributes {
			other.Entity[attribute] = c.randomRule(rng, entityChoices[attribute])
			if other.shared(attribute) == rules.shared(attribute) {
				return other
			}
			continue
		}
		other.Layout = c.randomRule(rng, layoutChoices)
		if other.Layout.Attribute == rules.Layout.Attribute && other.redrawsEntities() == rules.redrawsEntities() {
			return other
		}
	}
}
