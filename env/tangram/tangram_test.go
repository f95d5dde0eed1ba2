package tangram

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env"
)

func randomFigure(rng *rand.Rand) *State { return env.PlayRandom(New(), rng).(*State) }

func TestActionCounts(t *testing.T) {
	byKind, byPiece := 0, 0
	for reference := range kinds {
		list := attachments[firstShape(reference)]
		for moved := range kinds {
			n := list.first[moved+1] - list.first[moved]
			if reference == Parallelogram {
				n *= 2 // the paper numbers its two faces apart
			}
			pairs := int(inventory[reference] * inventory[moved])
			if moved == reference {
				pairs -= int(inventory[moved])
			}
			byKind, byPiece = byKind+n, byPiece+n*pairs
		}
	}
	if byKind != 2990 || byPiece != 5618 || len(shapes) != 34 {
		t.Errorf("%d actions by kind, %d by piece, %d shapes; want 2990, 5618, 34", byKind, byPiece, len(shapes))
	}
}

// fingerprint identifies a placed piece by its corners, rounded, and its kind.
type fingerprint [5][2]int

func fingerprintOf(p env.Piece) (f fingerprint) {
	f[4][0] = p.Kind
	for i, c := range p.Corners() {
		f[i] = [2]int{int(math.Round(c.X * 1e4)), int(math.Round(c.Y * 1e4))}
	}
	slices.SortFunc(f[:len(p.Corners())], func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	return f
}

func anchorsOf(p env.Piece) (anchors []env.Point) {
	corners := p.Corners()
	for i, c := range corners {
		anchors = append(anchors, c, c.Add(corners[(i+1)%len(corners)]).Mul(0.5))
	}
	return anchors
}

// turned returns a piece turned about the origin, after a flip if flip is -1.
func turned(p env.Piece, angle, flip float64) env.Piece {
	sin, cos := math.Sincos(angle)
	var corners []env.Point
	for _, c := range p.Corners() {
		corners = append(corners, env.Point{X: flip*c.X*cos - c.Y*sin, Y: flip*c.X*sin + c.Y*cos})
	}
	return env.NewPiece(p.Kind, corners...)
}

// bruteForce follows the rules in floating point, with trigonometry and
// clipping in place of the package's tables and separating axes.
func bruteForce(s *State) map[fingerprint]bool {
	found, figure := map[fingerprint]bool{}, env.FigureOf(s)
	for kind := range kinds {
		for turn := range 16 * min(1, s.Remaining(kind)) {
			piece := turned(shapes[firstShape(kind)].piece(vector{}), float64(turn)*math.Pi/4, float64(1-turn/8*2))
			for _, placed := range figure {
				for _, to := range anchorsOf(placed) {
					for _, from := range anchorsOf(piece) {
						moved := piece.Transform(1, to.Sub(from))
						if !slices.ContainsFunc(figure, func(p env.Piece) bool { return env.Overlap(moved, p) > 1e-9 }) {
							found[fingerprintOf(moved)] = true
						}
					}
				}
			}
		}
	}
	return found
}

func TestLegalMatchesBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		for s := New().Step(rng.IntN(len(shapes))); !s.Done(); {
			want, legal := bruteForce(s.(*State)), s.Legal(nil)
			for _, action := range legal {
				f := fingerprintOf(s.Step(action).Piece(s.Len()))
				if !want[f] {
					t.Fatalf("action %d is illegal or a duplicate", action)
				}
				delete(want, f)
			}
			if len(want) > 0 {
				t.Fatalf("%d placements are missing with %d pieces placed", len(want), s.Len())
			}
			s = s.Step(legal[rng.IntN(len(legal))])
		}
	}
}

func TestRankOrdersLikeTheReals(t *testing.T) {
	for a := int16(-600); a <= 600; a++ {
		for b := int16(-600); b <= 600; b++ {
			if n := (number{a, b}); (n.rank() > 0) != (n.float() > 0) || (n.rank() == 0) != (n == number{}) {
				t.Fatalf("%v has rank %d", n, n.rank())
			}
		}
	}
}

func TestBuildOrdersMeetInOnePosition(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		partial := env.Play(New(), randomFigure(rng).BuildOrder(rng)[:5]).(*State)
		rebuilt := env.Play(New(), partial.BuildOrder(rng))
		if rebuilt.Key() != partial.Key() || !slices.Equal(rebuilt.Legal(nil), partial.Legal(nil)) {
			t.Fatal("another build order gives another key or other actions")
		}
		if iou := env.IoU(env.Normalize(partial), env.Normalize(rebuilt)); iou < 1-1e-9 {
			t.Fatalf("another build order has IoU %g", iou)
		}
	}
}

func TestMirror(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 50 {
		s := randomFigure(rng)
		flipped := s.Mirror()
		for i := range Pieces {
			if fingerprintOf(flipped.Piece(i)) != fingerprintOf(turned(s.Piece(i), 0, -1)) {
				t.Fatalf("piece %d is not mirrored", i)
			}
		}
		if flipped.Key() == s.Key() || flipped.Mirror().Key() != s.Key() {
			t.Fatal("one flip must change the key, and two restore it")
		}
	}
}

func TestSnapRecoversAShakenFigure(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for trial := range 20 {
		s, order, shake := randomFigure(rng), rng.Perm(Pieces), 0.1*float64(trial%2)
		var polygons [][]env.Point
		for _, i := range order {
			nudge := env.Point{X: 50 + 12*shake*rng.Float64(), Y: 12 * shake * rng.Float64()}
			polygons = append(polygons, s.Piece(i).Transform(12, nudge).Corners())
		}
		drawing, err := Identify(polygons)
		if err != nil {
			t.Fatal(err)
		}
		snapped := Snap(drawing)
		if snapped.State.Key() != s.Key() || snapped.Exact() != (shake == 0) {
			t.Fatalf("trial %d snapped with IoU %g", trial, snapped.IoU)
		}
		for i, source := range snapped.Source {
			if snapped.State.poses[i].shape != s.poses[order[source]].shape {
				t.Fatalf("piece %d does not come from polygon %d", i, source)
			}
		}
	}
}
