package compose_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/search/compose"
)

func TestRevisionsDepartFromEveryGame(t *testing.T) {
	m := untrained(tangram.New())
	for seed := range uint64(5) {
		f := must.Have(m.Compose(t.Context(), "swan", 1, seeded(seed)))[0]
		request := compose.Request{Prompt: "swan", Start: tangram.New()}
		for _, game := range must.Have(m.Play(t.Context(), []compose.Request{request, request, request}, m.Config.Search, seeded(seed))) {
			if alike := f.Final.(*tangram.State).Alike(game.Final.(*tangram.State)); alike > 4 || env.Resembles(f.Final, game.Final) {
				t.Errorf("seed %d: the figure repeats a game's, with %d pieces alike", seed, alike)
			}
		}
		if want := reward(m, "swan", f.Final); math.Abs(float64(f.Score)-want) > 1e-5 {
			t.Errorf("seed %d: the score is %v, and the reward model's cosine %v", seed, f.Score, want)
		}
	}
}

func TestNoRoundsLeavesTheBestGames(t *testing.T) {
	m := untrained(tangram.New())
	m.Config.Revision.Rounds = 0
	games := must.Have(m.Best(t.Context(), compose.Request{Prompt: "cat", Start: tangram.New()}, 2, seeded(1)))
	for i, f := range must.Have(m.Compose(t.Context(), "cat", 2, seeded(1))) {
		if f.Final.Key() != games[i].Final.Key() || f.Score != games[i].Score {
			t.Errorf("figure %d is not game %d's", i, i)
		}
	}
}

func TestRevisionStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	draft := compose.Game{Request: compose.Request{Prompt: "cat", Start: tangram.New()}, Final: env.PlayRandom(tangram.New(), seeded(1))}
	if _, err := untrained(tangram.New()).Revise(ctx, []compose.Game{draft}, math.MaxInt, seeded(1)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTangramsAreRevised(t *testing.T) {
	c := untrained(new(rect.State)).Config
	c.Revision = revisionFor(tangram.New())
	if err := c.Validate(); !strings.Contains(fmt.Sprint(err), "only tangrams") {
		t.Errorf("got %v", err)
	}
}
