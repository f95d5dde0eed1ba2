package eval

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"image"
	"io"
	"iter"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/search/solve"
)

// A Set is a stream of labelled problems of any task, which may be read many times.
type Set struct {
	Name    string
	Entries iter.Seq2[puzzle.Entry, error]
}

// changed returns the set with each problem changed as it is loaded.
func (s Set) changed(name string, change func(puzzle.File, puzzle.Problem) (puzzle.Problem, error)) Set {
	return Set{name, func(yield func(puzzle.Entry, error) bool) {
		for entry, err := range s.Entries {
			load := func() (puzzle.Problem, error) {
				problem, err := entry.Load()
				if err != nil {
					return problem, err
				}
				return change(entry.File, problem)
			}
			if !yield(puzzle.Entry{File: entry.File, Load: load}, err) {
				return
			}
		}
	}}
}

// Derive returns the problems of another task that a derivation makes from these
// matrices. Each depends on its file's name, not on the order of the files.
func (s Set) Derive(d puzzle.Derivation) Set {
	return s.changed(s.Name+", "+d.String(), func(file puzzle.File, p puzzle.Problem) (puzzle.Problem, error) {
		hash := fnv.New64a()
		io.WriteString(hash, file.Config+filepath.Base(file.Path))
		return d.From(p, rand.New(rand.NewPCG(hash.Sum64(), uint64(d)))), nil
	})
}

// blanked returns the same problems with white paper for every panel of their context.
func (s Set) blanked() Set {
	white := []*image.Gray{puzzle.FromInk([]float32{0}, 1)}
	return s.changed(s.Name+", context blanked", func(_ puzzle.File, p puzzle.Problem) (puzzle.Problem, error) {
		p.Context = slices.Repeat(white, len(p.Context))
		return p, nil
	})
}

func requireAnswer(file puzzle.File, p puzzle.Problem) (puzzle.Problem, error) {
	if p.Answer == puzzle.NoAnswer {
		return p, fmt.Errorf("%s: has no answer (the array \"target\")", file.Path)
	}
	return p, nil
}

const testSplit = "test split"

// Accuracy returns the share of problems that an estimator solves: first of all
// of them, then of each configuration, and then of the test split if there is one.
func (s Set) Accuracy(ctx context.Context, estimator solve.Estimator) ([]Figure, error) {
	var all, test tally
	configs := map[string]tally{}
	for outcome := range solve.Each(estimator, s.Entries) {
		if err := cmp.Or(outcome.Err, ctx.Err()); err != nil {
			return nil, err
		}
		all, configs[outcome.Config] = all.with(outcome), configs[outcome.Config].with(outcome)
		if outcome.Split == puzzle.Test {
			test = test.with(outcome)
		}
	}
	if all.seen == 0 {
		return nil, fmt.Errorf("%s has no problems", s.Name)
	}
	figures := []Figure{Proportion(s.Name, all.solved, all.seen)}
	for _, config := range slices.SortedFunc(maps.Keys(configs), puzzle.CompareNames) {
		figures = append(figures, Proportion(s.Name+", "+config, configs[config].solved, configs[config].seen))
	}
	if test.seen > 0 {
		figures = append(figures, Proportion(s.Name+", "+testSplit, test.solved, test.seen))
	}
	return figures, nil
}

type tally struct {
	solved float64
	seen   int
}

func (t tally) with(outcome solve.Outcome) tally {
	if t.seen++; outcome.Answer == outcome.Label {
		t.solved++
	}
	return t
}
