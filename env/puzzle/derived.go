package puzzle

import (
	"image"
	"math/rand/v2"
	"slices"
)

// A Derivation recasts a Raven's matrix as another task, whose shapes and rules
// are then "in distribution" for a model that has seen only matrices.
type Derivation uint8

const (
	// O3ID is an odd-one-out problem of nine figures: the matrix, completed by a
	// wrong candidate. Its rows are shuffled, which keeps RAVEN's rules. The odd
	// figure still ends a row, so a guess among those three is right one time in three.
	O3ID Derivation = iota
	// VAPID is an analogy: the last two rows, with all eight candidates.
	VAPID
	// SVRTID is an episode of five panels: the first two rows or the last two,
	// without their last panel. The candidates are the ends of rows two and three.
	SVRTID

	// NumDerivations counts them, so that "for d := range NumDerivations" visits each.
	NumDerivations
)

// String returns the paper's name for the derived set.
func (d Derivation) String() string { return [...]string{"O3-ID", "VAP-ID", "SVRT-ID"}[d] }

// Task is the task of the derived problems.
func (d Derivation) Task() Task { return [...]Task{OddOneOut, Analogy, SVRT}[d] }

// From derives a problem from a matrix whose answer is known. The two share their panels.
func (d Derivation) From(matrix Problem, rng *rand.Rand) Problem {
	const row = 3
	switch d {
	case O3ID:
		wrong := (matrix.Answer + 1 + rng.IntN(len(matrix.Candidates)-1)) % len(matrix.Candidates)
		grid, order := append(slices.Clip(matrix.Context), matrix.Candidates[wrong]), rng.Perm(row)
		var figures []*image.Gray
		for _, r := range order {
			figures = append(figures, grid[r*row:][:row]...)
		}
		return Problem{OddOneOut, nil, figures, slices.Index(order, row-1)*row + row - 1}
	case VAPID:
		return Problem{Analogy, matrix.Context[row:], matrix.Candidates, matrix.Answer}
	}
	side, answer := rng.IntN(2), rng.IntN(2)
	ends := []*image.Gray{matrix.Context[AnalogyContext], matrix.Candidates[matrix.Answer]}
	if side != answer {
		slices.Reverse(ends)
	}
	return Problem{SVRT, slices.Clip(matrix.Context[side*row:][:AnalogyContext]), ends, answer}
}
