package tensor_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

func TestArenaNeverLendsMemoryTwice(t *testing.T) {
	type loan struct {
		*tensor.Tensor
		id int
	}
	rng, arena := rand.New(rand.NewPCG(1, 2)), tensor.NewArena(cpu)
	var live []loan
	var mark tensor.Mark
	marked := 0
	for id := range 2000 {
		live = append(live, loan{arena.New(tensor.Float32, 1+rng.IntN(200)), id})
		cpu.Fill(live[len(live)-1].Tensor, float32(id))
		pick, gone := live[rng.IntN(len(live))], func(loan) bool { return false }
		switch rng.IntN(12) {
		case 0, 1:
			arena.Release(pick.Tensor)
			gone = func(l loan) bool { return l == pick }
		case 2:
			mark, marked = arena.Mark(), id+1
		case 3:
			arena.ReleaseSince(mark, pick.Narrow(0, 0, 1))
			gone = func(l loan) bool { return l.id >= marked && l != pick }
		case 4:
			arena.Reset()
			gone = func(loan) bool { return true }
		}
		for _, l := range live {
			if gone(l) {
				reference.Panic(t, "arena took it back", func() { l.Floats() })
			} else if values := l.Floats(); slices.Min(values) != float32(l.id) || slices.Max(values) != float32(l.id) {
				t.Fatalf("tensor %d was overwritten with %v", l.id, values)
			}
		}
		live = slices.DeleteFunc(live, gone)
	}
}

func TestArenaReusesMemoryForSimilarSizes(t *testing.T) {
	arena := tensor.NewArena(cpu)
	for n := 1000; n > 900; n-- {
		arena.New(tensor.Float32, n)
		arena.Reset()
	}
	if got := arena.Bytes(); got < 4*1000 || got > 5*1000 {
		t.Errorf("the arena holds %d bytes, want one tensor's and at most a quarter more", got)
	}
}
