package eval

import (
	"context"
	"image"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
)

// The generated problems of [Reasoning]: a hundred of each configuration.
const (
	generatedMatrices = 100 * int(raven.NumConfigs)
	generatedSeed     = 0
)

// Reasoning measures the solver at a path, or the embedded one if the path is
// empty, on each dataset that [FindMatrices] finds in data. With no data it uses
// generated problems, and their figures' names say so.
//
// Beside [Matrices.Accuracy] it gives the accuracy with the context blanked.
// That is near one in eight unless the candidates give the answer away.
func Reasoning(ctx context.Context, b tensor.Backend, model, data string) ([]Figure, error) {
	estimator, err := solve.Open(model, b)
	if err != nil {
		return nil, err
	}
	sets := []Matrices{
		GeneratedMatrices("generated I-RAVEN", raven.IRAVEN, generatedMatrices, generatedSeed),
		GeneratedMatrices("generated RAVEN", raven.RAVEN, generatedMatrices, generatedSeed),
	}
	if data != "" {
		if sets, err = FindMatrices(data); err != nil {
			return nil, err
		}
	}
	return measureMatrices(ctx, estimator, sets)
}

func measureMatrices(ctx context.Context, estimator solve.Estimator, sets []Matrices) (figures []Figure, err error) {
	for _, set := range sets {
		seeing, err := set.Accuracy(ctx, estimator)
		if err != nil {
			return nil, err
		}
		blind, err := set.blanked().Accuracy(ctx, estimator)
		if err != nil {
			return nil, err
		}
		figures = append(append(figures, seeing...), blind[0])
	}
	return figures, nil
}

// blanked returns the same problems with white paper for every panel of their context.
func (m Matrices) blanked() Matrices {
	white := []*image.Gray{puzzle.FromInk([]float32{0}, 1)}
	return Matrices{m.Name + ", context blanked", m.Files, func(i int) (puzzle.Problem, error) {
		problem, err := m.Load(i)
		problem.Context = slices.Repeat(white, len(problem.Context))
		return problem, err
	}}
}
