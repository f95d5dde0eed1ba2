package teamtest

import (
	"context"
	"errors"
	"testing"

	"github.com/gestalt/gestalt/train"
)

// ExpectRanksToMatch trains a recipe alone and on two ranks, and compares the losses.
// The run should be short, since training magnifies differences in rounding.
func ExpectRanksToMatch(t *testing.T, recipe func(context.Context, train.Options) error, lone train.Options) {
	t.Helper()
	folder := t.TempDir()
	failures := Run(t, 2, func(member *Member) error {
		o := lone
		o.Out, o.Team = folder, member
		return recipe(t.Context(), o)
	})
	if err := errors.Join(append(failures, recipe(t.Context(), lone))...); err != nil {
		t.Fatal(err)
	}
	ExpectSameLosses(t, folder, lone.Out, 1e-3)
}
