package raven

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTraits(t *testing.T) {
	panel := Panel{OutInGrid, [MaxSlots]Entity{
		0: {Type: Square, Size: 4},
		2: {Type: Triangle, Size: 2, Color: 9}, 4: {Type: Pentagon, Size: 2, Color: 1},
	}}
	want := [NumTraits][TraitWidth]float32{
		{1, 1}, {1, 1, 1, 1, 1}, {}, {1}, {1},
		{1, .5, .5}, {1, 1, 1}, {1, .5, .5, .5, .5, .5, .5, .5, .5}, {1, 1}, {0, 1, 0, 1},
	}
	if diff := cmp.Diff(want, panel.Traits()); diff != "" {
		t.Error(diff)
	}
}
