package gag

import (
	"errors"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/internal/teamtest"
	"github.com/gestalt/gestalt/train"
)

// brief has batches that two ranks cannot halve. Its games have no noise, of which each rank would draw its own.
const brief = `model.search.simulations = 2
editing.figures = 3
contrastive = {steps = 3, batch = 7}
imitation = {steps = 3, batch = 5}
[self_play]
rounds = 2
games = 3
validation = 1
search = {simulations = 2, considered = 2, gumbel = 0.0}
policy = {steps = 2, batch = 7}
reward = {steps = 2, batch = 3}`

func TestTwoRanksMatchOne(t *testing.T) {
	data := kilogramtest.Folder(t)
	for _, method := range []string{"gag", "gag-ppo"} {
		teamtest.ExpectRanksToMatch(t, Tangram, configure(t, train.Options{Preset: "tiny", Method: method, Data: data, Out: t.TempDir()}, brief))
	}
}

// The loop fails a run whose ranks drift apart.
func TestTwoRanksShareTheEditing(t *testing.T) {
	o := configure(t, small(t, kilogramtest.Folder(t)), brief)
	failures := teamtest.Run(t, 2, func(m *teamtest.Member) error {
		own := o
		own.Team = m
		return Tangram(t.Context(), own)
	})
	if err := errors.Join(failures...); err != nil {
		t.Fatal(err)
	}
	if m := composer(t, o.Out); slices.Equal(m.Editor.Threshold.Value.Floats(), m.Reward.Threshold.Value.Floats()) {
		t.Error("the editor learned nothing")
	}
}
