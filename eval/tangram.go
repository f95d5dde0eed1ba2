package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

// Tangram measures the model at a path, or the embedded one if the path is empty,
// on the KiloGram folder data: the reward model's [TenWay] accuracy on the
// figures as people drew them, and how many composed figures are valid. A
// reward model trained alone has only the first.
func Tangram(ctx context.Context, b tensor.Backend, model, data string) ([]Figure, error) {
	if data == "" {
		return nil, errors.New("the tangram suite needs --data, a checkout of KiloGram")
	}
	archive, err := pretrained.Tangram(model)
	if err != nil {
		return nil, err
	}
	kind, err := archive.Kind(compose.Tangram, clip.Kind)
	if err != nil {
		return nil, err
	}
	dataset, err := kilogram.Load(data)
	if err != nil {
		return nil, err
	}
	if len(dataset.Development) == 0 || len(dataset.Heldout) == 0 {
		return nil, fmt.Errorf("%s: the development or the held-out split is empty", data)
	}
	accuracy := func(reward *clip.Model) []Figure {
		figures := []Figure{
			Proportion("ten-way, development", TenWay(b, reward, asDrawn(dataset.Development)), len(dataset.Development)),
			Proportion("ten-way, held-out", TenWay(b, reward, asDrawn(dataset.Heldout)), len(dataset.Heldout)),
		}
		if unseen, n := withUnseenLabels(asDrawn(dataset.Heldout), reward.Text.Vocabulary); n > 0 {
			figures = append(figures, Proportion("ten-way, held-out, unseen words", TenWay(b, reward, unseen), n))
		}
		return figures
	}
	if kind == clip.Kind {
		reward, _, err := nn.Load(archive, b, kind, clip.New)
		if err != nil {
			return nil, err
		}
		return accuracy(reward), nil
	}
	m, err := compose.Load(archive, b, kind)
	if err != nil {
		return nil, err
	}
	valid, err := validity(ctx, m, dataset.Heldout)
	return append(accuracy(m.Reward), valid), err
}

func asDrawn(examples []kilogram.Example) []Labelled {
	figures := make([]Labelled, len(examples))
	for i, e := range examples {
		figures[i] = Labelled{compose.Sketch{Layout: e.Figure, View: tangram.Frame(env.Bounds(e.Figure))}, e.Names()}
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

// validity plays one game for the first label of each example.
func validity(ctx context.Context, m *compose.Model, examples []kilogram.Example) (Figure, error) {
	var requests []compose.Request
	for _, e := range examples {
		requests = append(requests, compose.Request{Prompt: e.Labels[0].Whole, Start: tangram.New()})
	}
	games, err := m.Play(ctx, requests, m.Config.Search, rand.New(rand.NewPCG(1, 1)))
	valid := 0.0
	for _, game := range games {
		if ValidTangram(env.FigureOf(game.Final)) {
			valid++
		}
	}
	return Proportion("valid figures", valid, len(requests)), err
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
