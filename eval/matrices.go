package eval

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/search/solve"
)

// Matrices is a set of labelled Raven's matrices, which are loaded only when needed.
type Matrices struct {
	Name  string
	Files []puzzle.File // a generated problem has a description for its Path
	Load  func(i int) (puzzle.Problem, error)
}

// GeneratedMatrices returns count problems from our generator, taking the
// configurations in turn. A seed always gives the same ones.
func GeneratedMatrices(name string, scheme raven.Scheme, count int, seed uint64) Matrices {
	config := func(i int) raven.Config { return raven.Config(i % int(raven.NumConfigs)) }
	files := make([]puzzle.File, count)
	for i := range files {
		files[i] = puzzle.File{Path: fmt.Sprintf("%s problem %d", name, i), Config: config(i).String()}
	}
	return Matrices{name, files, func(i int) (puzzle.Problem, error) {
		return raven.Generate(rand.New(rand.NewPCG(seed, uint64(i))), config(i), scheme).Draw(), nil
	}}
}

// StoredMatrices returns the problems in some files. Loading one that has no answer is an error.
func StoredMatrices(name string, files []puzzle.File) Matrices {
	return Matrices{name, files, func(i int) (puzzle.Problem, error) {
		problem, err := puzzle.Read(files[i].Path)
		if err == nil && problem.Answer == puzzle.NoAnswer {
			err = fmt.Errorf("%s: has no answer (the array \"target\")", files[i].Path)
		}
		return problem, err
	}}
}

// Derive returns the problems of another task that a derivation makes from these.
// They are the same on every call.
func (m Matrices) Derive(d puzzle.Derivation) Matrices {
	return Matrices{m.Name + ", " + d.String(), m.Files, func(i int) (puzzle.Problem, error) {
		problem, err := m.Load(i)
		if err != nil {
			return problem, err
		}
		return d.From(problem, rand.New(rand.NewPCG(uint64(d), uint64(i)))), nil
	}}
}

// FindMatrices returns the datasets in and below a folder. A dataset is a folder
// of configurations, each a folder of files; or dir itself, for files that lie in it.
func FindMatrices(dir string) ([]Matrices, error) {
	files, err := puzzle.List(dir)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var folders []string
	members := map[string][]puzzle.File{}
	for _, file := range files {
		inside, err := filepath.Rel(dir, file.Path)
		if err != nil {
			return nil, err
		}
		folder := filepath.Dir(filepath.Dir(inside))
		if members[folder] == nil {
			folders = append(folders, folder)
		}
		members[folder] = append(members[folder], file)
	}
	sets := make([]Matrices, len(folders))
	for i, folder := range folders {
		sets[i] = StoredMatrices(filepath.ToSlash(folder), members[folder])
		if folder == "." {
			sets[i].Name = filepath.Base(absolute)
		}
	}
	return sets, nil
}

// Accuracy returns the share of problems that an estimator solves: first of all
// of them, then of each configuration, and then of the test split if there is one.
func (m Matrices) Accuracy(ctx context.Context, estimator solve.Estimator) ([]Figure, error) {
	paths, groups, testSplit := make([]string, len(m.Files)), []string{m.Name}, m.Name+", test split"
	for i, file := range m.Files {
		paths[i] = file.Path
	}
	solved, seen := map[string]float64{}, map[string]int{}
	for i, outcome := range solve.Each(estimator, paths, m.Load) {
		if outcome.Err != nil {
			return nil, outcome.Err
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		in := []string{m.Name, m.Name + ", " + m.Files[i].Config}
		if !slices.Contains(groups, in[1]) {
			groups = append(groups, in[1])
		}
		if m.Files[i].Split == puzzle.Test {
			in = append(in, testSplit)
		}
		for _, group := range in {
			seen[group]++
			if outcome.Answer == outcome.Label {
				solved[group]++
			}
		}
	}
	var figures []Figure
	for _, group := range append(groups, testSplit) {
		if seen[group] > 0 {
			figures = append(figures, Proportion(group, solved[group], seen[group]))
		}
	}
	return figures, nil
}
