package puzzle

import (
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDerivationsCoverEveryArrangement(t *testing.T) {
	var panels []*image.Gray
	for _, letter := range []byte("abcdefghXiX") {
		panels = append(panels, &image.Gray{Pix: []uint8{letter}})
	}
	matrix, rng := Problem{RPM, panels[:8], panels[8:], 1}, rand.New(rand.NewPCG(1, 2))
	spell := func(panels []*image.Gray) string {
		var word strings.Builder
		for _, panel := range panels {
			word.Write(panel.Pix)
		}
		return word.String()
	}
	for d, want := range map[Derivation][]string{
		O3ID:   {"odd |abcdefghX|8", "odd |abcghXdef|5", "odd |defabcghX|8", "odd |defghXabc|5", "odd |ghXabcdef|2", "odd |ghXdefabc|2"},
		VAPID:  {"analogy defgh|XiX|1"},
		SVRTID: {"svrt abcde|fi|0", "svrt abcde|if|1", "svrt defgh|fi|1", "svrt defgh|if|0"},
	} {
		seen := map[string]bool{}
		for range 100 {
			p := d.From(matrix, rng)
			seen[fmt.Sprintf("%v %s|%s|%d", p.Task, spell(p.Context), spell(p.Candidates), p.Answer)] = true
		}
		if diff := cmp.Diff(want, slices.Sorted(maps.Keys(seen))); diff != "" {
			t.Error(d, diff)
		}
	}
}
