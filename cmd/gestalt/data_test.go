package main

import (
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env/puzzle"
)

func TestDataGenerate(t *testing.T) {
	t.Chdir(t.TempDir())
	lines := decoded[generated](t, gestalt(t, "data", "generate", "vap", "--out", "set", "-n", "2", "--json"))
	if want := []generated{{"vap", "VAP-style analogies (an imitation, not VAP)", 2, "set"}}; !slices.Equal(lines, want) {
		t.Errorf("got %+v, want %+v", lines, want)
	}
	if _, err := puzzle.Analogy.Read("set/neutral/analogy_neutral_train_lbc_0.npz"); err != nil {
		t.Error(err)
	}
	requireRefusal(t, "set: is not empty", "data", "generate", "odd", "--out", "set")
	requireRefusal(t, `unknown set "mnist"`, "data", "generate", "mnist", "--out", "other")
}
