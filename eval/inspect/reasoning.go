package inspect

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/datasets"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
)

func (in Input) puzzle() (p puzzle.Problem, about string, err error) {
	switch {
	case in.Text != "" || in.Figure != nil:
		return p, "", errors.New("this model reads puzzles, not text or tangrams")
	case in.Puzzle == nil:
		return datasets.Sample(in.Task, in.rand()), fmt.Sprintf("a generated %s puzzle", in.Task), nil
	case len(in.Puzzle.Candidates) == 0:
		return p, "", errors.New("the puzzle has no candidates")
	}
	return *in.Puzzle, fmt.Sprintf("a puzzle of %d panels", len(in.Puzzle.Panels())), nil
}

func loadSolver(a *nn.Archive, b tensor.Backend, _ string) (preparer, nn.Params, error) {
	network, params, err := solve.Load(a, b)
	return func(_ context.Context, in Input) (pass, error) {
		problem, about, err := in.puzzle()
		if err != nil {
			return pass{}, err
		}
		judgments, err := solve.Judge(network, []puzzle.Problem{problem})
		if err != nil {
			return pass{}, err
		}
		answer := judgments[0].Answer
		objective := fmt.Sprintf("the lead of its answer, candidate %d counting from 0, over the mean score", answer)
		return pass{about, objective, func(t *autograd.Tape) *autograd.Var {
			var scores []*autograd.Var
			for _, q := range solve.Queries(problem) {
				scores = append(scores, network.Forward(t, q))
			}
			return lead(autograd.Concat(0, scores...), answer)
		}}, nil
	}, params, err
}

func loadTokenizer(a *nn.Archive, b tensor.Backend, kind string) (preparer, nn.Params, error) {
	m, params, err := nn.Load(a, b, kind, vqvae.New)
	return func(_ context.Context, in Input) (pass, error) {
		problem, about, err := in.puzzle()
		if err != nil {
			return pass{}, err
		}
		var pixels []float32
		for _, panel := range slices.DeleteFunc(problem.Panels(), isGap) {
			ink := make([]float32, m.Side*m.Side)
			puzzle.Ink(ink, m.Side, panel)
			pixels = append(pixels, ink...)
		}
		return pass{about, "the loss of reconstructing the panels", func(t *autograd.Tape) *autograd.Var {
			grey := t.Input(pixels, len(pixels)/(m.Side*m.Side), m.Side, m.Side, 1)
			return m.Loss(grey.Expand(grey.Shape().With(-1, m.Channels)...)).Reshape(1)
		}}, nil
	}, params, err
}

func isGap(panel *image.Gray) bool { return panel == nil }
