// Package pgm generates imitations of two datasets whose own generators are
// unpublished: the matrices of PGM and the analogies of VAP. The rules follow
// the papers, but sizes, strokes and wrong candidates are our own, so a score on
// these problems is not a score on PGM or VAP.
//
// [Matrix] and [Analogy] return symbolic problems, and [Problem.Draw] their pictures.
package pgm

import (
	"io"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
)

// A Problem is a PGM-style matrix or a VAP-style analogy.
type Problem struct {
	Task puzzle.Task // RPM or Analogy
	// Rules holds the one to four rules of a matrix, or the rule of an
	// analogy's first row and then that of its second.
	Rules      []Rule
	ByColumns  bool // the rules of a matrix run down its columns
	Context    []Panel
	Candidates []Panel // in random order
	Answer     int
}

// Draw renders every panel.
func (p Problem) Draw() puzzle.Problem {
	return puzzle.Problem{Task: p.Task, Context: puzzle.Images(p.Context), Candidates: puzzle.Images(p.Candidates), Answer: p.Answer}
}

// flagNames are the columns of "relation_structure_encoded".
var flagNames = []string{"shape", "line", "color", "number", "position", "size", "type", "progression", "XOR", "OR", "AND", "consistent_union"}

// WriteNPZ draws the problem and writes it in the format of PGM or VAP. The
// arrays that describe an analogy give the rule of its second row.
func (p Problem) WriteNPZ(w io.Writer) error {
	rules, rows := p.Rules, maxRules
	if p.Task == puzzle.Analogy {
		rules, rows = rules[1:], 1
	}
	var words []string
	table := make([]uint8, rows*len(flagNames))
	for i, rule := range rules {
		for _, word := range rule.words() {
			words = append(words, word)
			table[i*len(flagNames)+slices.Index(flagNames, word)] = 1
		}
	}
	annotations := append(puzzle.RuleFlags("relation_structure_encoded", table, len(flagNames)),
		puzzle.Words("relation_structure", words, len(rules), len(words)/len(rules)))
	return puzzle.NPZ{CountLast: true, Annotations: annotations}.Write(w, p.Draw())
}
