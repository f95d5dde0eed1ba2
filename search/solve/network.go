package solve

import (
	"slices"

	"github.com/gestalt/gestalt/autograd"
)

// A Network is a [Generator] that can also work on the caller's tape, where a
// hook sees every layer and gradients reach the weights.
type Network interface {
	Generator
	// Forward is LogScores for one query that LogScores accepts: [candidates].
	Forward(t *autograd.Tape, q Query) *autograd.Var
}

// Forward implements [Network].
func (c *Contrastive) Forward(t *autograd.Tape, q Query) *autograd.Var {
	m, w := c.model, workspace{Tape: t}
	given, _ := q.given()
	concepts := m.Encoder.Forward(w.ink(slices.Concat(given, q.Candidates), m.Side))
	return c.predict(concepts, q).Scores(concepts.Narrow(0, len(given), len(q.Candidates)).Unsqueeze(0)).Reshape(-1)
}

// Forward implements [Network]. No gradient passes through the tokens to the tokenizer.
func (l *Likelihood) Forward(t *autograd.Tape, q Query) *autograd.Var {
	m, w := l.model, workspace{Tape: t}
	given, positions := q.given()
	tokens := m.VQVAE.Encode(w.ink(slices.Concat(given, q.Candidates), m.Tokenizer.Side)).Ints()
	split := len(given) * m.Tokenizer.Tokens()
	predicted := m.Predict(m.Describe(t, tokens[:split]).Unsqueeze(0), positions, []int{q.Missing})
	return m.Rank(l.Score, predicted, tokens[split:])
}
