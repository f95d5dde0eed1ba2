package solve

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/tensor"
)

// Likelihood is the [Generator] of UCGS-T. A candidate's score is the
// log-likelihood of its tokens, at any position and from any of the other panels.
type Likelihood struct {
	model  *ucgs.Model
	runner *runner
}

// NewLikelihood returns the estimator of a model whose weights are on b.
func NewLikelihood(model *ucgs.Model, b tensor.Backend) *Likelihood {
	return &Likelihood{model, newRunner(b)}
}

// LogScores implements [Estimator].
func (l *Likelihood) LogScores(queries []Query) ([][]float32, error) {
	tokens, concepts, err := l.read(queries)
	if err != nil {
		return nil, err
	}
	scores := make([][]float32, len(queries))
	l.runner.each(len(queries), func(w *workspace, i int) {
		if q := queries[i]; len(q.Candidates) > 0 {
			predicted := l.predict(w, q, concepts)
			predicted = predicted.Expand(predicted.Shape().With(0, len(q.Candidates))...)
			scores[i] = l.model.LogLikelihood(predicted, tokens.of(q.Candidates)).Floats()
		}
	})
	return scores, nil
}

// Generate implements [Generator].
func (l *Likelihood) Generate(q Query, rng *rand.Rand) (panel *image.Gray, err error) {
	q.Candidates = nil
	_, concepts, err := l.read([]Query{q})
	if err != nil {
		return nil, err
	}
	l.runner.each(1, func(w *workspace, _ int) {
		tokens := l.model.Sample(l.predict(w, q, concepts), rng)
		ink := l.model.VQVAE.Decode(w.Tape, w.Indices(tokens, 1, len(tokens)))
		panel = puzzle.FromInk(ink.Floats(), l.model.Tokenizer.Side)
	})
	return panel, nil
}

// read finds the tokens of every panel, and the concepts of those in a context.
func (l *Likelihood) read(queries []Query) (tokens encodings[int], concepts encodings[float32], err error) {
	m := l.model
	var contexts, candidates []*image.Gray
	for _, q := range queries {
		given, _ := q.given()
		if len(q.Context) > m.Positions {
			return nil, nil, fmt.Errorf("the puzzle has %d positions, but the model knows only %d", len(q.Context), m.Positions)
		} else if len(given) == 0 {
			return nil, nil, errors.New("the puzzle has no context")
		}
		contexts, candidates = append(contexts, given...), append(candidates, q.Candidates...)
	}
	tokens = encode(l.runner, append(candidates, contexts...), func(w *workspace, panels []*image.Gray) []int {
		return m.VQVAE.Encode(w.ink(panels, m.Tokenizer.Side)).Ints()
	})
	return tokens, encode(l.runner, contexts, func(w *workspace, panels []*image.Gray) []float32 {
		return m.Describe(w.Tape, tokens.of(panels)).Floats()
	}), nil
}

// predict returns the concepts expected at the missing position, [1, concepts, width].
func (l *Likelihood) predict(w *workspace, q Query, concepts encodings[float32]) *autograd.Var {
	given, positions := q.given()
	context := w.Input(concepts.of(given), 1, len(given), l.model.Concepts, l.model.Transformer.Width)
	return l.model.Predict(context, positions, []int{q.Missing})
}
