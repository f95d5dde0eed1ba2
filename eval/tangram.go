package eval

import (
	"cmp"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

// Reward measures a reward model's [TenWay] accuracy on figures as people drew them.
func Reward(b tensor.Backend, reward *clip.Model, d *kilogram.Dataset) []Figure {
	figures := []Figure{
		Proportion("ten-way, development", TenWay(b, reward, asDrawn(d.Development)), len(d.Development)),
		Proportion("ten-way, held-out", TenWay(b, reward, asDrawn(d.Heldout)), len(d.Heldout)),
	}
	if unseen, n := withUnseenLabels(asDrawn(d.Heldout), reward.Text.Vocabulary); n > 0 {
		figures = append(figures, Proportion("ten-way, held-out, unseen words", TenWay(b, reward, unseen), n))
	}
	return figures
}

// Framed sketches a tangram as it is judged.
func Framed(figure env.Figure) compose.Sketch {
	return compose.Sketch{Layout: figure, View: tangram.Frame(env.Bounds(figure))}
}

func asDrawn(examples []kilogram.Example) []Labelled {
	figures := make([]Labelled, len(examples))
	for i, e := range examples {
		figures[i] = Labelled{Framed(e.Figure), e.Names()}
	}
	return figures
}

// withUnseenLabels keeps the labels of which training saw no word, nor its
// singular, and counts the figures that have one.
func withUnseenLabels(figures []Labelled, trained text.Vocabulary) (_ []Labelled, n int) {
	seen := func(word string) bool { return text.Config{Vocabulary: trained}.Senses(word) != nil }
	for i, f := range figures {
		figures[i].Labels = slices.DeleteFunc(f.Labels, func(label string) bool {
			words := text.ContentWords(label)
			return len(words) == 0 || slices.ContainsFunc(words, seen)
		})
		n += min(1, len(figures[i].Labels))
	}
	return figures, n
}

// ValidTangram reports whether a figure is a whole set of pieces, all connected
// and none overlapping. It clips the polygons, and so does not rest on the rules
// that made the figure.
func ValidTangram(figure env.Figure) bool {
	const tolerance = 1e-6
	areas := []float64{8, 8, 16, 16, 16, 32, 32}
	figure = slices.SortedFunc(slices.Values(figure), func(p, q env.Piece) int { return cmp.Compare(p.Area(), q.Area()) })
	if !slices.EqualFunc(figure, areas, func(p env.Piece, area float64) bool { return max(p.Area()-area, area-p.Area()) < tolerance }) {
		return false
	}
	// The first reached pieces are connected. Each is grown a little, to find those that it touches.
	reached := 1
	for i := 0; i < reached; i++ {
		grown := figure[i].Transform(1+1e-3, figure[i].Center().Mul(-1e-3))
		for j := i + 1; j < len(figure); j++ {
			if env.Overlap(figure[i], figure[j]) > tolerance {
				return false
			}
			if j >= reached && env.Overlap(grown, figure[j]) > 0 {
				figure[reached], figure[j] = figure[j], figure[reached]
				reached++
			}
		}
	}
	return reached == len(figure)
}
