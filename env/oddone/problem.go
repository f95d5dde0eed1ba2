// Package oddone generates odd-one-out problems with figures like those of
// G1-set: all but one share a shape, a size, a shade or an angle.
//
// [Generate] returns a symbolic problem, and [Problem.Draw] its pictures.
package oddone

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/puzzle"
)

// A Feature is a field of a [Figure] that others can share.
type Feature uint8

// The features.
const (
	ByShape Feature = iota
	BySize
	ByShade
	ByAngle
	numFeatures
)

// A Problem is a row of figures. No feature singles out any but the answer.
type Problem struct {
	Shared  []Feature // one to three, in each of which the answer alone differs
	Figures []Figure
	Answer  int
}

// sharedCounts makes one shared feature the usual case, as it is in G1-set.
var sharedCounts = append(slices.Repeat([]int{1}, 17), 2, 2, 3)

// Generate draws a problem with a number of figures from [puzzle.MinFigures] to
// [puzzle.MaxFigures]. G1-set has four or five.
func Generate(rng *rand.Rand, figures int) Problem {
	if figures < puzzle.MinFigures || figures > puzzle.MaxFigures {
		panic(fmt.Sprintf("oddone.Generate: %d figures, want %d to %d", figures, puzzle.MinFigures, puzzle.MaxFigures))
	}
	features := []Feature{ByShape, BySize, ByShade, ByAngle}
	chance.Shuffle(rng, features)
	p := Problem{Shared: features[:chance.Pick(rng, sharedCounts)], Answer: rng.IntN(figures)}
	var levels [numFeatures][]int
	for feature := range numFeatures {
		random := func() int { return p.randomLevel(rng, feature) }
		if slices.Contains(p.Shared, feature) {
			common, odd := feature.contrast(random)
			levels[feature] = slices.Repeat([]int{common}, figures)
			levels[feature][p.Answer] = odd
		} else {
			levels[feature] = unremarkable(figures, random)
		}
	}
	for i := range figures {
		p.Figures = append(p.Figures, Figure{Shape(levels[ByShape][i]), levels[BySize][i], levels[ByShade][i], levels[ByAngle][i]})
	}
	return p
}

// commonShapes get extra chances, as G1-set has more of them.
var commonShapes = []Shape{Square, Square, Circle}

func (p Problem) randomLevel(rng *rand.Rand, feature Feature) int {
	if feature != ByShape {
		return rng.IntN([...]int{BySize: NumSizes, ByShade: NumShades, ByAngle: 360}[feature])
	}
	for {
		shape := Shape(rng.IntN(int(NumShapes) + len(commonShapes)))
		if shape >= NumShapes {
			shape = commonShapes[shape-NumShapes]
		}
		if shape != Circle || !slices.Contains(p.Shared, ByAngle) { // a circle shows no angle
			return int(shape)
		}
	}
}

// contrast draws two levels that look different on any shape.
func (f Feature) contrast(random func() int) (common, odd int) {
	for {
		common, odd = random(), random()
		if common != odd && (f != ByAngle || visibleTurn(max(common-odd, odd-common))) {
			return common, odd
		}
	}
}

// visibleTurn reports whether a turn is far from the symmetries of every shape.
func visibleTurn(degrees int) bool {
	const least = 15
	return !slices.ContainsFunc([]int{72, 90, 120}, func(period int) bool { return (degrees+least)%period < 2*least })
}

// unremarkable draws levels of which none stands alone against the rest.
func unremarkable(n int, random func() int) []int {
	levels := make([]int, n)
	for {
		tally, most := map[int]int{}, 0
		for i := range levels {
			levels[i] = random()
			tally[levels[i]]++
			most = max(most, tally[levels[i]])
		}
		if most != n-1 {
			return levels
		}
	}
}

// Draw renders every figure.
func (p Problem) Draw() puzzle.Problem {
	return puzzle.Problem{Task: puzzle.OddOneOut, Candidates: puzzle.Images(p.Figures), Answer: p.Answer}
}
