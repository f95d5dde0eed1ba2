package env_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
)

func maskableStarts(t *testing.T) map[string]env.State {
	pieces := []rect.Stock{{Size: rect.Size{W: 1, H: 2}, Count: 2}, {Size: rect.Size{W: 2, H: 3}, Count: 5}}
	packing, err := rect.Problem{Region: rect.Size{W: 9, H: 9}, Pieces: pieces}.Start(rect.RegionLearned)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]env.State{"tangram": tangram.New(), "rect": packing}
}

func TestWeakerMasksOfferMoreAndMeanTheSame(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, start := range maskableStarts(t) {
		states := []env.State{start, env.PartialMask.Apply(start), env.NoMask.Apply(start)}
		for !states[0].Done() {
			for i, weaker := range states[1:] {
				offered := weaker.Legal(nil)
				for _, action := range states[i].Legal(nil) {
					if _, ok := slices.BinarySearch(offered, action); !ok || weaker.Placement(action) != states[i].Placement(action) {
						t.Fatalf("%s, %v: action %d is missing, or has moved", name, env.Mask(i+1), action)
					}
				}
			}
			legal := states[0].Legal(nil)
			action := legal[rng.IntN(len(legal))]
			for i := range states {
				states[i] = states[i].Step(action)
			}
		}
		for _, s := range states[1:] {
			if !s.Done() || len(s.Legal(nil)) > 0 || !env.Complete(s) || !slices.Equal(env.FigureOf(s), env.FigureOf(states[0])) {
				t.Errorf("%s: a legal game ended otherwise under a weaker mask", name)
			}
		}
	}
}

func TestEachMaskStopsItsOwnMistakes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, start := range maskableStarts(t) {
		for _, mask := range []env.Mask{env.ExactMask, env.PartialMask, env.NoMask} {
			overlaps, wrongPieces := false, false
			for range 30 {
				s := env.PlayRandom(mask.Apply(start), rng)
				if wrongPieces = wrongPieces || !env.Complete(s); s.Len() != 7 {
					t.Fatalf("%s, %v: %d pieces", name, mask, s.Len())
				}
				for i := range s.Len() {
					for j := range i {
						overlaps = overlaps || env.Overlap(s.Piece(i), s.Piece(j)) > 1e-6
					}
				}
			}
			if overlaps != (mask != env.ExactMask) || wrongPieces != (mask == env.NoMask) {
				t.Errorf("%s, %v: overlaps %t, wrong pieces %t", name, mask, overlaps, wrongPieces)
			}
		}
	}
}
