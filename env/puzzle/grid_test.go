package puzzle

import (
	"slices"
	"testing"
)

func TestFromInkRoundsAndClamps(t *testing.T) {
	if got := FromInk([]float32{-0.3, 0.2, 1, 7}, 2).Pix; !slices.Equal(got, []uint8{255, 204, 0, 0}) {
		t.Error(got)
	}
}
