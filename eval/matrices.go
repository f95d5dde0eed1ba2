package eval

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/search/solve"
)

// Matrices is a list of labelled problems, which are loaded only when needed.
// Unlike a [Set] it can be read in any order, as training does, and so holds every name.
type Matrices struct {
	Name  string
	Files []puzzle.File // a generated problem has a description for its Path
	Load  func(i int) (puzzle.Problem, error)
}

// GeneratedMatrices returns count problems from our generator, taking the
// configurations in turn. A seed always gives the same ones.
func GeneratedMatrices(name string, scheme raven.Scheme, count int, seed uint64) Matrices {
	config := func(i int) raven.Config { return raven.Config(i % int(raven.NumConfigs)) }
	return generate(name, count, seed, func(i int) string { return config(i).String() },
		func(rng *rand.Rand, i int) puzzle.Problem { return raven.Generate(rng, config(i), scheme).Draw() })
}

func generate(name string, count int, seed uint64, config func(i int) string, draw func(rng *rand.Rand, i int) puzzle.Problem) Matrices {
	files := make([]puzzle.File, count)
	for i := range files {
		files[i] = puzzle.File{Path: fmt.Sprintf("%s problem %d", name, i), Config: config(i)}
	}
	return Matrices{name, files, func(i int) (puzzle.Problem, error) { return draw(rand.New(rand.NewPCG(seed, uint64(i))), i), nil }}
}

// StoredMatrices returns the problems in some files. Loading one that has no answer is an error.
func StoredMatrices(name string, files []puzzle.File) Matrices {
	return Matrices{name, files, func(i int) (puzzle.Problem, error) {
		problem, err := puzzle.Read(files[i].Path)
		if err != nil {
			return problem, err
		}
		return requireAnswer(files[i], problem)
	}}
}

// Set returns the problems as a stream.
func (m Matrices) Set() Set {
	return Set{m.Name, func(yield func(puzzle.Entry, error) bool) {
		for i, file := range m.Files {
			if !yield(puzzle.Entry{File: file, Load: func() (puzzle.Problem, error) { return m.Load(i) }}, nil) {
				return
			}
		}
	}}
}

// Accuracy is [Set.Accuracy].
func (m Matrices) Accuracy(ctx context.Context, estimator solve.Estimator) ([]Figure, error) {
	return m.Set().Accuracy(ctx, estimator)
}
