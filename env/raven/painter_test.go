package raven

import (
	"math"
	"sync"
	"testing"

	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/puzzle"
)

func samplePanels(config Config, n int) (panels []Panel) {
	for _, p := range generate(config, Contrastive, n) {
		panels = append(panels, p.Candidates[0])
	}
	return panels
}

func TestPainterMatchesDrawingThenResizing(t *testing.T) {
	for size, n := range map[int]int{80: 150, 160: 8, 128: 8, 37: 8} {
		painter := NewPainter(size)
		var group sync.WaitGroup
		for config := range NumConfigs {
			group.Go(func() {
				got, want := make([]float32, size*size), make([]float32, size*size)
				// Only at 80 does no output pixel lie under two rounded sprites.
				limit := 0.501
				if size != 80 {
					limit = 1.001
				}
				for _, panel := range samplePanels(config, n) {
					painter.Ink(got, panel)
					puzzle.Ink(want, size, panel.Image())
					for i := range got {
						if diff := 255 * math.Abs(float64(got[i]-want[i])); diff > limit {
							t.Errorf("size %d, %v: pixel %d is off by %.2f grey levels", size, panel, i, diff)
							return
						}
					}
				}
			})
		}
		group.Wait()
	}
}

func TestPainterDoesNotAllocate(t *testing.T) {
	painter, dst := NewPainter(80), make([]float32, 80*80)
	overlapping := Panel{OutInCenter, [MaxSlots]Entity{{Triangle, 3, 0, 0}, {Circle, 5, 4, 0}}}
	for _, panel := range append(samplePanels(Grid3x3, 1), overlapping) {
		if n := testing.AllocsPerRun(100, func() { painter.Ink(dst, panel) }); n != 0 {
			t.Errorf("%v: %v allocations", panel, n)
		}
	}
}

func BenchmarkPainter(b *testing.B) {
	var panels []Panel
	for config := range NumConfigs {
		panels = append(panels, samplePanels(config, 1000)...)
	}
	chance.Shuffle(newRand(), panels)
	painter, dst := NewPainter(80), make([]float32, 80*80)
	for _, panel := range panels {
		painter.Ink(dst, panel)
	}
	for i := 0; b.Loop(); i++ {
		painter.Ink(dst, panels[i%len(panels)])
	}
}
