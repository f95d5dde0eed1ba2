package puzzle

import (
	"cmp"
	"testing"
)

func TestNamesSortAsAPersonWould(t *testing.T) {
	names := []string{"A/x_1", "a/x_01", "a/x_1", "a/x_1b", "a/x_2", "a/X_10", "a/x_19", "a/x_100", "a/y", "a/É1", "a/é2", "a/É3", "a/ê0", "b"}
	for i, a := range names {
		for j, b := range names {
			if got := CompareNames(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%s against %s is %d", a, b, got)
			}
		}
	}
}

func TestComparingADatasetsNamesDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { CompareNames("PGM/PGM_neutral_train_9.npz", "PGM/PGM_neutral_train_10.npz") }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
