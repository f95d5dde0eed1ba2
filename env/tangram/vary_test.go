package tangram

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env"
)

func TestVariationsAreLegalAndKeepWhatIsPinned(t *testing.T) {
	rng, spares := rand.New(rand.NewPCG(1, 1)), Spares{}
	spares.Add(randomFigure(rng))
	for pinned := range Pieces {
		s, seen := randomFigure(rng), map[env.Key]bool{}
		for range 60 { // each from the last, so that errors could add up
			varied := s.Variations(pinned, spares, rng)()
			if varied == nil {
				continue
			}
			replayed := New() // by the rules, in the variation's own order
			replayed.place(varied.poses[0])
			for _, p := range varied.poses[1:] {
				action, joined := replayed.actionFor(p)
				if !joined || action < 0 || !replayed.allows(action) || replayed.poseOf(action) != p {
					t.Fatalf("no move places %v among %v", p, varied.poses)
				}
				replayed.place(p)
			}
			if !varied.Done() || !slices.Equal(varied.poses[:pinned], s.poses[:pinned]) || varied.bounds != env.Bounds(varied) {
				t.Fatalf("with %d pinned, %v became %v", pinned, s.poses, varied.poses)
			}
			s, seen[varied.Key()] = varied, true
		}
		if len(seen) < 15 {
			t.Errorf("with %d pinned, 60 tries gave only %d figures", pinned, len(seen))
		}
	}
}

// figureOf makes a state of the pieces with some corners.
func figureOf(t *testing.T, kindsOf []int, corners ...[][2]float64) *State {
	var polygons []Polygon
	for i, points := range corners {
		polygons = append(polygons, Polygon{KindName(kindsOf[i]), points})
	}
	s, _, err := Assemble(polygons)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSidesAndSeams(t *testing.T) {
	square := [][2]float64{{0, 0}, {4, 0}, {4, 4}, {0, 4}}
	for name, c := range map[string]struct {
		triangle [][2]float64
		sides    int
		seam     float64
	}{
		"flush":       {[][2]float64{{4, 0}, {8, 4}, {4, 4}}, 4, 4},
		"half way":    {[][2]float64{{4, 2}, {8, 6}, {4, 6}}, 7, 2},
		"at a corner": {[][2]float64{{4, 4}, {8, 4}, {4, 8}}, 7, 0},
	} {
		s := figureOf(t, []int{Square, SmallTriangle}, square, c.triangle)
		for turn := range symmetries {
			turned := New()
			for _, p := range s.poses[:2] {
				turned.place(p.transformed(turn))
			}
			got := turned.AppendJoints(nil)
			if turned.Sides() != c.sides || len(got) != 1 || math.Abs(got[0].Seam-c.seam) > 1e-9 || turn == mirror && got[0].Apart != s.AppendJoints(nil)[0].Apart {
				t.Errorf("%s, under symmetry %d: %d sides, and joints %v", name, turn, turned.Sides(), got)
			}
		}
	}
}

func TestASlideIsNotAMove(t *testing.T) {
	kindsOf, large := []int{LargeTriangle, SmallTriangle}, [][2]float64{{0, 0}, {8, 0}, {0, 8}}
	s := figureOf(t, kindsOf, large, [][2]float64{{0, 0}, {-4, 0}, {0, -4}})
	for want, small := range map[int][][2]float64{2: {{4, 0}, {0, 0}, {4, -4}}, 1: {{8, 0}, {4, 0}, {8, -4}}} {
		if got := s.Alike(figureOf(t, kindsOf, large, small)); got != want {
			t.Errorf("with the small triangle at %v, %d pieces lie alike, want %d", small, got, want)
		}
	}
	if whole := randomFigure(rand.New(rand.NewPCG(1, 1))); whole.Alike(whole) != Pieces {
		t.Error("a figure is unlike itself")
	}
}
