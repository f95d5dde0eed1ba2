package compose_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/policy"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vit"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// untrained returns a small model with random weights.
func untrained(start env.State) *compose.Model {
	layer := nn.TransformerConfig{Layers: 1, Width: 8, Heads: 2, Hidden: 8}
	return compose.New(nn.NewScope(tensor.CPU{}, seeded(1)), compose.Config{
		Attempts: 3,
		Search:   compose.Settings{Simulations: 8, Considered: 4, Gumbel: 1, ValueScale: 0.1},
		Revision: revisionFor(start),
		Reward: clip.Config{
			Width: 8, Temperature: 0.1, Tower: "cnn", CNN: clip.CNNConfig{Side: 16},
			Text: text.Config{Vocabulary: text.NewVocabulary([]string{"cat swan width height 5 7"}), TransformerConfig: layer},
		},
		Policy: policy.Config{
			Cells: 4, Board: vit.Config{Side: 16, Channels: env.BoardChannels, Patch: 8, TransformerConfig: layer},
			Fusion: layer, Game: compose.GameOf(start),
		},
	})
}

func revisionFor(start env.State) compose.Revision {
	if _, ok := start.(*tangram.State); !ok {
		return compose.Revision{}
	}
	return compose.Revision{Rounds: 24, Drafts: 2, Resemblance: 0.8, Moved: 3}
}

// reward judges one figure with no cache and no batch.
func reward(m *compose.Model, prompt string, s env.State) float64 {
	t := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	image := m.Reward.Images(compose.Silhouettes(t, m.Reward.Side(), []compose.Sketch{compose.SketchOf(s)}))
	return float64(clip.Match(image, m.Reward.Texts(t, []string{prompt})).Item())
}

func TestGamesAreRecordedFaithfully(t *testing.T) {
	problem := rect.Example{Problem: rect.Problem{Region: rect.Size{W: 7, H: 5}, Pieces: []rect.Stock{{Size: rect.Size{W: 2, H: 3}, Count: 3}}}}
	for _, start := range []env.State{tangram.New(), problem.Start(rect.RegionLearned)} {
		m := untrained(start)
		var requests []compose.Request // of different lengths, and more than one wave of them
		for i := range 70 {
			requests = append(requests, compose.Request{Prompt: []string{"cat", "swan", "5"}[i%3], Start: env.Play(start, start.Legal(nil)[:i%2])})
		}
		games, err := m.Play(t.Context(), requests, m.Config.Search, seeded(2))
		if err != nil {
			t.Fatal(err)
		}
		for i, game := range games {
			s := requests[i].Start
			for move, action := range game.Actions {
				if got, want := len(game.Policies[move]), len(s.Legal(nil)); got != want {
					t.Fatalf("game %d, move %d: %d probabilities for %d actions", i, move, got, want)
				}
				s = s.Step(action)
			}
			if !env.Complete(s) || s.Key() != game.Final.Key() {
				t.Errorf("game %d: its actions do not make its whole figure", i)
			}
			if want := reward(m, requests[i].Prompt, s); math.Abs(float64(game.Score)-want) > 1e-4 {
				t.Errorf("game %d scores %v, want %v", i, game.Score, want)
			}
		}
	}
}

func TestAFullSearchFindsTheBestLastMove(t *testing.T) {
	m := untrained(tangram.New())
	start := env.Play(tangram.New(), env.PlayRandom(tangram.New(), seeded(3)).(*tangram.State).BuildOrder(seeded(4))[:6])
	legal, best := start.Legal(nil), -1.0
	for _, action := range legal {
		best = max(best, reward(m, "swan", start.Step(action)))
	}
	everything := compose.Settings{Simulations: len(legal), Considered: len(legal), ValueScale: 100}
	games, err := m.Play(t.Context(), []compose.Request{{Prompt: "swan", Start: start}}, everything, seeded(5))
	if err != nil || float64(games[0].Score) < best-1e-3 {
		t.Errorf("got %v, %v; want a score of %v", games, err, best)
	}
}

func TestComposeRanksDistinctFiguresRepeatably(t *testing.T) {
	m := untrained(tangram.New())
	keys := func(seed uint64) (keys []env.Key) {
		games, err := m.Compose(t.Context(), "a swan", 3, seeded(seed))
		if err != nil || len(games) != 3 || games[0].Score < games[1].Score || games[1].Score < games[2].Score {
			t.Fatalf("want three games, best first; %v", err)
		}
		for _, game := range games {
			keys = append(keys, game.Final.Key())
		}
		return keys
	}
	if first := keys(1); !slices.Equal(first, keys(1)) || slices.Equal(first, keys(2)) || len(slices.Compact(first)) != 3 {
		t.Error("want different figures, which depend on the seed alone")
	}
	m.Config.Search.Gumbel = 0
	if !slices.Equal(keys(1), keys(2)) {
		t.Error("without noise, the seed still matters")
	}
}

func TestPinnedPiecesStayAndTheRestAreTraced(t *testing.T) {
	m, whole := untrained(tangram.New()), env.FigureOf(env.PlayRandom(tangram.New(), seeded(1)))
	m.Config.Search.Trace = true
	pinned := tangram.Polygons(whole[:3].Transform(1, env.Point{X: 2.5, Y: -40}))
	figures, err := m.Compose(t.Context(), "cat", 2, seeded(2), pinned...)
	if err != nil || len(figures) != 2 {
		t.Fatal(figures, err)
	}
	for _, f := range figures {
		if diff := cmp.Diff(pinned, f.Polygons(f.Final)[:3], cmpopts.EquateApprox(0, 1e-9)); diff != "" || !env.Complete(f.Final) {
			t.Errorf("unfinished, or the pinned pieces moved:\n%s", diff)
		}
		var chosen []int
		for _, trace := range f.Draft.Traces {
			chosen = append(chosen, trace.Candidates[trace.Chosen].Action)
		}
		if len(chosen) != 4 || !slices.Equal(chosen, f.Draft.Actions) {
			t.Errorf("the traces chose %v, and the game %v", chosen, f.Draft.Actions)
		}
	}
	if _, err := m.Compose(t.Context(), "cat", 1, seeded(2), tangram.Polygons(whole)...); !strings.Contains(fmt.Sprint(err), "none is left") {
		t.Errorf("with every piece pinned: %v", err)
	}
}

func TestADeadEndScoresLeast(t *testing.T) {
	crowded := rect.Example{Problem: rect.Problem{Region: rect.Size{W: 3, H: 3}, Pieces: []rect.Stock{{Size: rect.Size{W: 2, H: 3}, Count: 2}}}}
	start := crowded.Start(rect.RegionEnforced)
	games, err := untrained(start).Best(t.Context(), compose.Request{Prompt: "5", Start: start}, 1, seeded(1))
	if err != nil || games[0].Score != -1 || games[0].Final.Len() != 1 {
		t.Errorf("got %v, %v", games, err)
	}
}

func TestRefusals(t *testing.T) {
	m := untrained(tangram.New())
	_, unknown := m.Compose(t.Context(), "a zebra", 1, seeded(1))
	_, otherGame := m.Pack(t.Context(), rect.Problem{Region: rect.Size{W: 7, H: 5}}, seeded(1))
	_, otherSize := m.Pack(t.Context(), rect.Problem{Region: rect.Size{W: 7, H: 2}}, seeded(1))
	for want, err := range map[string]error{"knows no word": unknown, "another game": otherGame, "region 7x2": otherSize} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Compose(ctx, "swan", 1, seeded(1)); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}
