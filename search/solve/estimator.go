// Package solve answers visual reasoning problems with any model that can say
// how predictable one panel is from the others.
//
// [Judge] sees only an [Estimator]. [Open] makes one from a
// model file, and [Each] runs one over any number of problems.
package solve

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
)

// A Query asks how well each candidate would fill one position of a puzzle.
// Positions count from 0 in reading order.
type Query struct {
	// Context holds the panel at each position, and nil where none is given.
	Context []*image.Gray
	// Missing is the position to fill. Context[Missing] is nil.
	Missing    int
	Candidates []*image.Gray
}

// LastPanel returns the query about the position after a problem's context.
func LastPanel(p puzzle.Problem) Query {
	return Query{append(slices.Clip(p.Context), nil), len(p.Context), p.Candidates}
}

// given returns the context without its gaps, and the position of each panel.
func (q Query) given() (panels []*image.Gray, positions []int) {
	for position, panel := range q.Context {
		if panel != nil {
			panels, positions = append(panels, panel), append(positions, position)
		}
	}
	return panels, positions
}

// fit reports why a model that knows so many positions cannot take the query.
func (q Query) fit(positions int) error {
	if len(q.Context) > positions {
		return fmt.Errorf("%w: the puzzle has %d positions, but it knows only %d", ErrUnsupported, len(q.Context), positions)
	}
	if given, _ := q.given(); len(given) == 0 {
		return fmt.Errorf("%w: the puzzle has no context", ErrUnsupported)
	}
	return nil
}

// panelsOf lists the given panels and the candidates of queries that must all fit a model.
func panelsOf(queries []Query, positions int) (contexts, candidates []*image.Gray, err error) {
	for _, q := range queries {
		if err := q.fit(positions); err != nil {
			return nil, nil, err
		}
		given, _ := q.given()
		contexts, candidates = append(contexts, given...), append(candidates, q.Candidates...)
	}
	return contexts, candidates, nil
}

// An Estimator measures predictability. Goroutines may share one.
type Estimator interface {
	// LogScores returns, for each query and each of its candidates,
	// log p(candidate | context) up to a constant. Queries about
	// different positions of the same panels must share that constant, because
	// the odd one out is found by comparing them. A shape of query that the
	// model cannot answer is an error that wraps [ErrUnsupported].
	//
	// A candidate's score must not depend on the other candidates: in RAVEN
	// they give the answer away without any context.
	LogScores(queries []Query) ([][]float32, error)
}

// ErrUnsupported marks a shape of query that an estimator cannot answer.
var ErrUnsupported = errors.New("the model cannot answer this")

// TrainedOn returns the tasks that an estimator has learnt from: those that its
// own TrainedOn method names, or else matrices alone.
func TrainedOn(e Estimator) []puzzle.Task {
	if told, ok := e.(interface{ TrainedOn() []puzzle.Task }); ok {
		return told.TrainedOn()
	}
	return []puzzle.Task{puzzle.RPM}
}

// A Generator is an [Estimator] that can also draw.
type Generator interface {
	Estimator
	// Generate samples a panel for the query's missing position. It ignores the candidates.
	Generate(q Query, rng *rand.Rand) (*image.Gray, error)
}
