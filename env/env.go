// Package env is the contract between composition tasks and the code that
// plays them. A task places convex pieces one at a time; search, networks and
// training see only a [State], so each is written once for every task.
//
// The tasks are in the subpackages tangram and rect. Everywhere, y points down.
// The reasoning puzzles do not use this contract; they begin at package puzzle.
package env

import "math/rand/v2"

// State is a position in a composition task. It never changes, so goroutines
// may share it. Its Layout lists the pieces in the order they were placed.
type State interface {
	Layout

	// Spec returns the sizes that all states of the task share.
	Spec() Spec
	// Remaining returns how many pieces of a kind are still to be placed.
	Remaining(kind int) int
	// Legal appends the legal actions to dst in increasing order. No two of
	// them make the same placement.
	Legal(dst []int) []int
	// Placement returns what a legal action would place.
	Placement(action int) Placement
	// Step returns the state after an action. It panics unless the action is legal.
	Step(action int) State
	// Done reports that no action is legal: the state is [Complete], or a dead end.
	Done() bool
	// Key identifies the position, whichever moves led to it. States with
	// equal keys have the same legal actions and the same rasters.
	Key() Key
	// Views returns the parts of the plane that the rasters show.
	Views() Views
}

// Spec holds the sizes that a network needs to know of a task.
type Spec struct {
	Actions   int // actions lie in [0, Actions)
	Shapes    int // distinct orientations, summed over the kinds of piece
	Kinds     int // kinds of piece
	MaxPieces int // the most moves in a game
}

// Placement describes an action in absolute terms, so that a policy can score
// it against the part of the [Raster.Board] picture where the piece would land.
type Placement struct {
	Shape int     // kind and orientation, in [0, Spec.Shapes)
	X, Y  float32 // the piece's centroid, from 0 to 1 across Views.Board
}

// Views says where a state is looked at.
type Views struct {
	Board      Box // holds every piece, and the centroid of every legal placement
	Silhouette Box // frames the figure for judging
	Allowed    Box // the part of Board that the rules leave open
}

// Key is a 64-bit hash of a position, the same in every process.
type Key uint64

// With returns the key extended by a value, using SplitMix64's mixer.
func (k Key) With(value uint64) Key {
	k = (k ^ Key(value)) + 0x9e3779b97f4a7c15
	k = (k ^ k>>30) * 0xbf58476d1ce4e5b9
	k = (k ^ k>>27) * 0x94d049bb133111eb
	return k ^ k>>31
}

// Complete reports whether every piece has been placed.
func Complete(s State) bool {
	for kind := range s.Spec().Kinds {
		if s.Remaining(kind) > 0 {
			return false
		}
	}
	return true
}

// Play returns the state after a series of legal actions.
func Play(s State, actions []int) State {
	for _, action := range actions {
		s = s.Step(action)
	}
	return s
}

// PlayRandom takes uniformly random legal actions until the game is done.
func PlayRandom(s State, rng *rand.Rand) State {
	var legal []int
	for !s.Done() {
		legal = s.Legal(legal[:0])
		s = s.Step(legal[rng.IntN(len(legal))])
	}
	return s
}
