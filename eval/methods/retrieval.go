package methods

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn/text"
)

// retrieve returns the training figure whose labels, on average, share the most
// words with the prompt. Ties go by lot.
func (s *tangramSuite) retrieve(_ context.Context, c commission, rng *rand.Rand) (env.Layout, error) {
	if s.words == nil {
		for _, e := range s.Train {
			var labels [][]string
			for _, name := range e.Names() {
				labels = append(labels, wordSet(name))
			}
			s.words = append(s.words, labels)
		}
	}
	asked, best, most := wordSet(c.Prompt), 0, -1.0
	for _, i := range rng.Perm(len(s.words)) {
		match := 0.0
		for _, label := range s.words[i] {
			match += jaccard(asked, label) / float64(len(s.words[i]))
		}
		if match > most {
			best, most = i, match
		}
	}
	return s.snapped()[best], nil
}

func wordSet(label string) []string {
	return slices.Compact(slices.Sorted(slices.Values(text.ContentWords(label))))
}

func jaccard(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

// snapping moves each of a sampler's tangrams to the nearest legal one.
func snapping(s sampler) sampler {
	return func(ctx context.Context, commissions []commission, rng *rand.Rand) ([]env.Figure, error) {
		figures, err := s(ctx, commissions, rng)
		for i, figure := range figures {
			figures[i] = env.FigureOf(tangram.Snap(figure).State)
		}
		return figures, err
	}
}
