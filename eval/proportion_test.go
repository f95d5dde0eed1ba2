package eval_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/eval"
)

// The intervals are from Newcombe (1998), "Two-sided confidence intervals for the single proportion".
func TestProportionGivesWilsonsInterval(t *testing.T) {
	for successes, want := range map[float64]eval.Figure{
		81: {Percent: 30.80, Low: 25.53, High: 36.62, N: 263},
		15: {Percent: 10.14, Low: 6.24, High: 16.05, N: 148},
		0:  {Percent: 0, Low: 0, High: 16.11, N: 20},
		1:  {Percent: 3.45, Low: 0.61, High: 17.18, N: 29},
	} {
		if diff := cmp.Diff(want, eval.Proportion("", successes, want.N), cmpopts.EquateApprox(0, 0.006)); diff != "" {
			t.Error(diff)
		}
	}
}
