// Package puzzletest holds the measurements that the generators' tests share.
package puzzletest

import (
	"image"
	"math"
	"testing"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/internal/testenv"
)

// MeanInk returns how dark panels are, from 0 for white to 1 for black.
func MeanInk(panels []*image.Gray) float64 {
	ink, pixels := 0, 0
	for _, panel := range panels {
		pixels += len(panel.Pix)
		for _, grey := range panel.Pix {
			ink += int(^grey)
		}
	}
	return float64(ink) / 255 / float64(pixels)
}

// A Blind problem is what can be seen without the context: some traits of each
// candidate, whose meaning depends only on their index.
type Blind struct {
	Traits [][]int // by candidate
	Answer int
}

// RequireChance trains a naive Bayes classifier to spot the answer in half of
// the problems, and fails if it beats chance on the rest by three standard
// errors. It sees each trait's value, how many candidates share it and how many
// have a lower one, and the candidate's place.
func RequireChance(t *testing.T, problems []Blind) {
	t.Helper()
	right, wrong := map[clue]float64{}, map[clue]float64{}
	training, held := problems[:len(problems)/2], problems[len(problems)/2:]
	for _, p := range training {
		for i := range p.Traits {
			for _, c := range p.clues(i) {
				if i == p.Answer {
					right[c]++
				} else {
					wrong[c] += 1 / float64(len(p.Traits)-1)
				}
			}
		}
	}
	solved, n, chance := 0.0, float64(len(held)), 1/float64(len(held[0].Traits))
	for _, p := range held {
		best, top := 0, math.Inf(-1)
		for i := range p.Traits {
			score := 0.0
			for _, c := range p.clues(i) {
				score += math.Log((right[c] + 10) / (wrong[c] + 10))
			}
			if score > top {
				best, top = i, score
			}
		}
		if best == p.Answer {
			solved++
		}
	}
	t.Logf("blind accuracy %.1f%% on %.0f problems; chance is %.1f%%", 100*solved/n, n, 100*chance)
	if solved/n > chance+3*math.Sqrt(chance*(1-chance)/n) {
		t.Error("the candidates give the answer away")
	}
}

type clue struct{ kind, trait, value int }

func (p Blind) clues(candidate int) []clue {
	clues := []clue{{0, 0, candidate}}
	for trait, value := range p.Traits[candidate] {
		same, lower := 0, 0
		for _, other := range p.Traits {
			if other[trait] == value {
				same++
			} else if other[trait] < value {
				lower++
			}
		}
		clues = append(clues, clue{1, trait, value}, clue{2, trait, same}, clue{3, trait, lower})
	}
	return clues
}

// RealPanels returns at least n panels from the start of a real dataset, or
// skips the test if there is no data.
func RealPanels(t *testing.T, task puzzle.Task, dataset string, n int) (panels []*image.Gray) {
	t.Helper()
	for entry, err := range task.Walk(testenv.Data(t, dataset)) {
		if err != nil {
			t.Fatal(err)
		}
		p, err := entry.Load()
		if err != nil {
			t.Fatal(err)
		}
		if panels = append(panels, p.Panels()...); len(panels) >= n {
			return panels
		}
	}
	t.Fatalf("%s has only %d panels", dataset, len(panels))
	return nil
}
