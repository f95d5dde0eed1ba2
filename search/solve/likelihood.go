package solve

import (
	"image"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/tensor"
)

// Likelihood is the [Generator] of UCGS-T. It scores a candidate by the
// probabilities of its tokens, at any position and from any of the other panels.
type Likelihood struct {
	Score  ucgs.Score // at first, the model's own
	model  *ucgs.Model
	runner *runner
}

// NewLikelihood returns the estimator of a model whose weights are on b.
func NewLikelihood(model *ucgs.Model, b tensor.Backend) *Likelihood {
	return &Likelihood{model.Score, model, newRunner(b)}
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
			scores[i] = l.model.Rank(l.Score, l.predict(w, q, concepts), tokens.of(q.Candidates)).Floats()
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

// Distances implements [Measurer], between the tokenizer's vectors.
func (l *Likelihood) Distances(picture *image.Gray, candidates []*image.Gray) (distances []float32) {
	l.runner.each(1, func(w *workspace, _ int) {
		all := l.model.VQVAE.Embed(w.ink(append([]*image.Gray{picture}, candidates...), l.model.Tokenizer.Side))
		distances = all.Narrow(0, 1, len(candidates)).Sub(all.Narrow(0, 0, 1)).Square().Sum(1, 2).Floats()
	})
	return distances
}

// read finds the tokens of every panel, and the concepts of those in a context.
func (l *Likelihood) read(queries []Query) (tokens encodings[int], concepts encodings[float32], err error) {
	m := l.model
	contexts, candidates, err := panelsOf(queries, m.Positions)
	if err != nil {
		return nil, nil, err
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
