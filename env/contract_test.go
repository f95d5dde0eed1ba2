package env_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
)

var crowded = rect.Example{Problem: rect.Problem{
	Region: rect.Size{W: 7, H: 5},
	Pieces: []rect.Stock{{Size: rect.Size{W: 1, H: 2}, Count: 3}, {Size: rect.Size{W: 2, H: 3}, Count: 3}, {Size: rect.Size{W: 1, H: 5}, Count: 1}},
}}

var tasks = map[string]env.State{
	"tangram":       tangram.New(),
	"rect-enforced": crowded.Start(rect.RegionEnforced),
	"rect-learned":  crowded.Start(rect.RegionLearned),
}

func TestRandomPlayKeepsTheContract(t *testing.T) {
	for name, start := range tasks {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			for range 12 {
				s := start
				for legal := checkActions(t, s, rng); len(legal) > 0; legal = checkActions(t, s, rng) {
					action, key := legal[rng.IntN(len(legal))], s.Key()
					next := s.Step(action)
					if s.Key() != key || !slices.Equal(s.Legal(nil), legal) {
						t.Fatal("Step changed its receiver")
					}
					checkStep(t, s, action, next)
					s = next
					checkRasters(t, s)
				}
				if name != "rect-enforced" && !env.Complete(s) {
					t.Fatal("a dead end in a task that has none")
				}
			}
		})
	}
}

func checkActions(t *testing.T, s env.State, rng *rand.Rand) []int {
	legal, spec := s.Legal(nil), s.Spec()
	if !slices.IsSorted(legal) || s.Done() != (len(legal) == 0) {
		t.Fatalf("Done is %v with the actions %v", s.Done(), legal)
	}
	placements, keys := map[env.Placement]bool{}, map[env.Key]bool{}
	for _, action := range legal {
		p := s.Placement(action)
		if action >= spec.Actions || p.Shape >= spec.Shapes || min(p.X, p.Y) < 0 || max(p.X, p.Y) > 1 || placements[p] {
			t.Fatalf("action %d, %+v, is out of range or a duplicate", action, p)
		}
		placements[p], keys[s.Step(action).Key()] = true, true
	}
	// Twins on a free table can make one figure in two ways, shifted.
	if len(keys) < len(legal)*9/10 {
		t.Fatalf("%d actions lead to %d keys", len(legal), len(keys))
	}
	for range 30 {
		if action := rng.IntN(spec.Actions+20) - 10; !slices.Contains(legal, action) && !panics(func() { s.Step(action) }) {
			t.Fatalf("Step took the illegal action %d", action)
		}
	}
	return legal
}

func checkStep(t *testing.T, s env.State, action int, next env.State) {
	piece, p := next.Piece(s.Len()), s.Placement(action)
	if next.Len() != s.Len()+1 || next.Len() > s.Spec().MaxPieces || next.Remaining(piece.Kind) != s.Remaining(piece.Kind)-1 {
		t.Fatal("a move must take one piece from the stock")
	}
	if at := s.Views().Board.Locate(piece.Center()); s.Len() > 0 && at.Distance(env.Point{X: float64(p.X), Y: float64(p.Y)}) > 1e-6 {
		t.Fatalf("promised %+v, placed at %v", p, at)
	}
	for _, other := range env.FigureOf(s) {
		if env.Overlap(piece, other) > 1e-9 {
			t.Fatalf("%v overlaps %v", piece, other)
		}
	}
}

func checkRasters(t *testing.T, s env.State) {
	raster, area, views := env.Raster{Height: 24, Width: 40}, env.FigureOf(s).Area(), s.Views()
	silhouette, board := make([]float32, 24*40), make([]float32, 24*40*env.BoardChannels)
	if allocs := testing.AllocsPerRun(10, func() { raster.Silhouette(silhouette, s); raster.Board(board, s) }); allocs > 0 {
		t.Fatalf("the rasters allocate %v times", allocs)
	}
	covered := func(pixels []float32, stride int, view env.Box) (sum float64) {
		for i := 0; i < len(pixels); i += stride {
			sum += float64(pixels[i])
		}
		return sum / (24 * 40) * view.Piece(0).Area()
	}
	for name, miss := range map[string]float64{
		"silhouette": covered(silhouette, 1, views.Silhouette) - area,
		"board":      covered(board, env.BoardChannels, views.Board) - area,
		"allowed":    covered(board[2:], env.BoardChannels, views.Board) - views.Allowed.Piece(0).Area(),
	} {
		if math.Abs(miss) > 1e-3 {
			t.Fatalf("the %s raster is off by an area of %g", name, miss)
		}
	}
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return
}

// BenchmarkMove times each part of a move, over the positions of random games.
func BenchmarkMove(b *testing.B) {
	for _, task := range []string{"tangram", "rect-learned"} {
		rng := rand.New(rand.NewPCG(1, 2))
		var states []env.State
		var actions, legal []int
		for range 50 {
			for s := tasks[task]; !s.Done(); s = s.Step(actions[len(actions)-1]) {
				legal = s.Legal(legal[:0])
				states, actions = append(states, s), append(actions, legal[rng.IntN(len(legal))])
			}
		}
		run := func(name string, part func(s env.State, action int)) {
			b.Run(task+"/"+name, func(b *testing.B) {
				for i := 0; b.Loop(); i = (i + 1) % len(states) {
					part(states[i], actions[i])
				}
			})
		}
		raster, pixels := env.Raster{Height: 48, Width: 48}, make([]float32, 48*48*env.BoardChannels)
		run("Legal", func(s env.State, _ int) { legal = s.Legal(legal[:0]) })
		run("Placement", func(s env.State, action int) { s.Placement(action) })
		run("Step", func(s env.State, action int) { s.Step(action) })
		run("Silhouette48", func(s env.State, _ int) { raster.Silhouette(pixels[:48*48], s) })
		run("Board48", func(s env.State, _ int) { raster.Board(pixels, s) })
	}
}
