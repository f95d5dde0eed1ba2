// Package raven generates Raven's progressive matrices like those of the
// RAVEN, I-RAVEN and RAVEN-FAIR datasets.
//
// [Generate] returns a symbolic problem. [Problem.Draw] turns it into pictures
// like the official ones, and a [Painter] draws single panels straight into a
// network's input.
package raven

import (
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/puzzle"
)

// A Scheme is a way to make wrong candidates from the answer.
type Scheme uint8

const (
	// RAVEN makes seven that each change one attribute. The answer then has the
	// commonest value of every attribute, which gives it away.
	RAVEN Scheme = iota
	// IRAVEN makes seven: every combination of changes to three attributes.
	IRAVEN
	// RAVENFair makes seven, each by changing one attribute of an earlier candidate.
	RAVENFair
	// Contrastive makes three, for training: one attribute changed, another,
	// and both. Without the context, the four candidates are equally plausible.
	Contrastive
	// NearMisses makes seven, for training: each changes one attribute as
	// Contrastive does, and between them they change as many as they can. A model
	// that scores candidates alone learns more from these, but a vote finds the answer.
	NearMisses
)

// A Problem is a 3×3 matrix whose last panel is among the candidates.
type Problem struct {
	Rules      []Rules // of each component
	Context    [puzzle.MatrixContext]Panel
	Candidates []Panel // in random order
	Answer     int     // the only candidate that obeys the rules
}

// Generate draws a random problem.
func Generate(rng *rand.Rand, config Config, scheme Scheme) Problem {
	var m *matrix
	var candidates []draft
	for candidates == nil {
		m = randomMatrix(rng, config)
		candidates = m.candidates(rng, scheme)
	}
	p := Problem{Rules: m.rules, Candidates: make([]Panel, len(candidates))}
	for i := range p.Context {
		p.Context[i] = m.cells[i].panel(config)
	}
	order := rng.Perm(len(candidates))
	for i, to := range order {
		p.Candidates[to] = candidates[i].panel(config)
	}
	p.Answer = order[0]
	return p
}

func (m *matrix) candidates(rng *rand.Rand, scheme Scheme) []draft {
	switch scheme {
	case RAVEN:
		return m.ravenCandidates(rng)
	case IRAVEN:
		return m.impartialCandidates(rng)
	case RAVENFair:
		return m.fairCandidates(rng)
	case Contrastive:
		return m.contrastiveCandidates(rng)
	case NearMisses:
		return m.nearMisses(rng)
	}
	panic(fmt.Sprintf("raven.Generate: unknown scheme %d", scheme))
}

// Draw renders every panel at the official size.
func (p Problem) Draw() puzzle.Problem {
	return puzzle.Problem{Context: puzzle.Images(p.Context[:]), Candidates: puzzle.Images(p.Candidates), Answer: p.Answer}
}
