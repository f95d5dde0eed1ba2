package ucgs

import (
	"slices"

	"github.com/gestalt/gestalt/autograd"
)

// Questions ask for some panels of a batch, each from the rest of its puzzle.
// Their puzzles all have one size.
type Questions struct {
	Shown, Positions []int // each question's context: which panels, and where they lie
	Targets, Missing []int // the panel that each asks for, and where it lies
}

// Add asks for one position of a puzzle, which lists the panel at each position.
func (q *Questions) Add(puzzle []int, missing int) {
	for position, panel := range puzzle {
		if position != missing {
			q.Shown, q.Positions = append(q.Shown, panel), append(q.Positions, position)
		}
	}
	q.Targets, q.Missing = append(q.Targets, puzzle[missing]), append(q.Missing, missing)
}

// Context picks each question's context from panels [panels, …], as [questions, shown, …].
func (q Questions) Context(panels *autograd.Var) *autograd.Var {
	return panels.Gather(panels.Tape().Indices(q.Shown, len(q.Targets), len(q.Shown)/len(q.Targets)))
}

// A Lesson lists the panels that the decoder is to find likely. The paper's has only Questions.
type Lesson struct {
	Questions
	// Own panels are decoded from their own concepts. Without these, a small model's
	// concepts settle on the layout that a whole puzzle shares, and say nothing more.
	Own []int
	// Unprompted panels are decoded with no context, which teaches the divisor of a [Ratio].
	Unprompted []int
	// Forget is the chance that a panel's tokens are each decoded without the earlier
	// ones, which otherwise tell more than the context does. It draws from the tape's Rand.
	Forget float64
}

// Loss is the mean negative log-likelihood of a token of the lesson's panels.
func (m *Model) Loss(t *autograd.Tape, tokens []int, l Lesson) *autograd.Var {
	return m.loss(m.Describe(t, tokens), tokens, l)
}

// TuningLoss is [Model.Loss] on the output of [vqvae.Model.Embed], which its
// gradient reaches straight through the codebook.
func (m *Model) TuningLoss(embedded *autograd.Var, l Lesson) *autograd.Var {
	tokens := m.VQVAE.Codebook.Nearest(embedded).Ints()
	codes := m.VQVAE.Standardize(embedded).StraightThrough(m.codes(embedded.Tape(), tokens, m.Tokenizer.Tokens()))
	return m.loss(m.describe(codes), tokens, l)
}

func (m *Model) loss(concepts *autograd.Var, tokens []int, l Lesson) *autograd.Var {
	t, length := concepts.Tape(), m.Tokenizer.Tokens()
	prompts := []*autograd.Var{m.Predict(l.Context(concepts), l.Positions, l.Missing)}
	if len(l.Own) > 0 {
		prompts = append(prompts, concepts.Gather(t.Indices(l.Own, len(l.Own))))
	}
	if len(l.Unprompted) > 0 {
		prompts = append(prompts, m.nothing.On(t).Expand(concepts.Shape().With(0, len(l.Unprompted))...))
	}
	var targets []int
	var recalls []float32
	for _, panel := range slices.Concat(l.Targets, l.Own, l.Unprompted) {
		targets, recalls = append(targets, tokens[panel*length:][:length]...), append(recalls, 1)
		if l.Forget > 0 && t.Random().Float64() < l.Forget {
			recalls[len(recalls)-1] = 0
		}
	}
	return m.surprise(autograd.Concat(0, prompts...), targets, recalls).Mean()
}
