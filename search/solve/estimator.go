// Package solve answers visual reasoning problems with any model that can say
// how predictable one panel is from the others. It knows no network.
package solve

import "image"

// A Query asks how well each candidate would fill one position of a puzzle.
// Positions count from 0 in reading order.
type Query struct {
	// Context holds the panel at each position, and nil where none is given.
	Context []*image.Gray
	// Missing is the position to fill. Context[Missing] is nil.
	Missing    int
	Candidates []*image.Gray
}

// An Estimator measures predictability.
type Estimator interface {
	// LogScores returns, for each query and each of its candidates,
	// log p(candidate | context) up to a constant of the query.
	//
	// A candidate's score must not depend on the other candidates: in RAVEN
	// they give the answer away without any context.
	LogScores(queries []Query) ([][]float32, error)
}
