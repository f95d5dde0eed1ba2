package rect

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/env"
)

func seededDataset() *Dataset { return NewDataset(rand.New(rand.NewPCG(1, 2))) }

var dataset = sync.OnceValue(seededDataset)

func problem(t *testing.T, region, pieces string) Problem {
	t.Helper()
	size, sizeErr := ParseSize(region)
	stock, stockErr := ParsePieces(pieces)
	if err := errors.Join(sizeErr, stockErr); err != nil {
		t.Fatal(err)
	}
	return Problem{size, stock}
}

func TestDataset(t *testing.T) {
	d := dataset()
	if !cmp.Equal(d, seededDataset()) {
		t.Error("one seed gave two datasets")
	}
	if got := []int{len(d.Train), len(d.Validation), len(d.Easy), len(d.Hard)}; !slices.Equal(got, []int{2000, 100, 200, 200}) {
		t.Fatalf("split sizes %v", got)
	}
	for i := range 200 {
		if d.Easy[i].Fill() >= 0.3 || d.Hard[i].Fill() < 0.7 {
			t.Errorf("easy %v, hard %v", d.Easy[i], d.Hard[i])
		}
	}
	problems, rng := map[string]bool{}, rand.New(rand.NewPCG(3, 4))
	for _, e := range slices.Concat(d.Train, d.Validation, d.Easy, d.Hard) {
		problems[fmt.Sprint(e.Problem)] = true
		for _, protocol := range []Protocol{RegionEnforced, RegionLearned} {
			if s := env.Play(e.Start(protocol), e.BuildOrder(rng)).(*State); !env.Complete(s) || !e.SolvedBy(s.Placements()) {
				t.Fatalf("%v is not solved by its solution", e)
			}
		}
		if placements, err := Pack(t.Context(), e.Problem, 50_000); err != nil || !e.SolvedBy(placements) {
			t.Fatalf("Pack(%v): %v", e.Problem, err)
		}
	}
	if len(problems) != 2500 {
		t.Errorf("%d distinct problems", len(problems))
	}
}

func TestOnlyTheEnforcedProtocolShowsTheRegion(t *testing.T) {
	small, large := Example{Problem: problem(t, "3x4", "2x3:2")}, Example{Problem: problem(t, "12x9", "2x3:2")}
	a, b := small.Start(RegionLearned), large.Start(RegionLearned)
	if a.Key() != b.Key() || a.Views() != b.Views() || len(a.Legal(nil)) != 2*15*14 {
		t.Error("the region leaks into the learned protocol")
	}
	if small.SolvedBy(env.Play(a, []int{2 * cells, 2*cells + 2}).(*State).Placements()) {
		t.Error("pieces in the canvas's corner count as a success")
	}
	enforced := small.Start(RegionEnforced)
	stuck := enforced.Step(actionFor(Placement{0, 1, 3, 2}, small.Region))
	if n := len(enforced.Legal(nil)); n != 7 || !stuck.Done() || env.Complete(stuck) {
		t.Errorf("want 7 actions, not %d, and a dead end after the middle one", n)
	}
}

func TestStartRefusesOtherSizes(t *testing.T) {
	for _, p := range []Problem{problem(t, "13x5", "1x2"), problem(t, "7x5", "2x2"), problem(t, "12x12", "1x2:19")} {
		if _, err := p.Start(RegionLearned); err == nil {
			t.Errorf("%v was accepted", p)
		}
	}
}

func TestSolvedBy(t *testing.T) {
	p := problem(t, "2x2", "1x2:2")
	for name, placements := range map[string][]Placement{
		"overlap": {{0, 0, 1, 2}, {0, 0, 2, 1}},
		"outside": {{0, 0, 1, 2}, {2, 0, 1, 2}},
		"missing": {{0, 0, 1, 2}},
		"shrunk":  {{0, 0, 1, 2}, {1, 0, 1, 1}},
	} {
		if p.SolvedBy(placements) {
			t.Errorf("%s counts as solved", name)
		}
	}
}

func TestParse(t *testing.T) {
	for _, region := range []string{"7x5", "7×5", " 7 X 5 "} {
		p := problem(t, region, "1x2:2, 2 × 3 : 2, 2x1,")
		if got := fmt.Sprint(p.Pieces, " in ", p.Prompt()); got != "[1x2:3 2x3:2] in width 7 and height 5" {
			t.Errorf("%q gives %q", region, got)
		}
	}
	for text, want := range map[string]string{
		"": "want a list", "7": "such as 7x5", "1.5x2": "whole cells", "0x2": "from 1 to 1000",
		"99999999999999999999x2": "from 1 to 1000", "1x2:-1": "the count", "1x2:600,1x3:600": "more than 1000",
	} {
		if _, err := ParsePieces(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// exhaustive tries every position for every piece.
func exhaustive(region Size, pieces []Size, placed []Placement) bool {
	if len(pieces) == 0 {
		return true
	}
	for _, size := range []Size{pieces[0], pieces[0].turned()} {
		for y := range region.H - size.H + 1 {
			for x := range region.W - size.W + 1 {
				p := Placement{x, y, size.W, size.H}
				if !slices.ContainsFunc(placed, p.overlaps) && exhaustive(region, pieces[1:], append(placed, p)) {
					return true
				}
			}
		}
	}
	return false
}

func TestPackMatchesExhaustiveSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	outcomes := map[bool]int{}
	for outcomes[true] < 300 || outcomes[false] < 300 {
		p := Problem{Region: Size{4 + rng.IntN(6), 4 + rng.IntN(6)}}
		var pieces []Size
		for p.Fill() < 0.8 {
			pieces = append(pieces, Size{1 + rng.IntN(4), 2 + rng.IntN(4)})
			p.Pieces = append(p.Pieces, Stock{pieces[len(pieces)-1], 1})
		}
		if p.Fill() > 1 || len(pieces) > 5 {
			continue
		}
		placements, err := Pack(t.Context(), p, DefaultBudget)
		want := exhaustive(p.Region, pieces, nil)
		if p.SolvedBy(placements) != want || errors.Is(err, ErrImpossible) == want {
			t.Fatalf("%v: solvable is %v, got %v, %v", p, want, placements, err)
		}
		outcomes[want]++
	}
}

func TestPackOutcomes(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Pack(cancelled, problem(t, "7x5", "1x2"), DefaultBudget); err != context.Canceled {
		t.Errorf("cancelled: %v", err)
	}
	for _, c := range []struct {
		region, pieces string
		budget         int
		want           error
	}{
		{"5x5", "2x3:4,1x1", DefaultBudget, nil}, // a pinwheel, which no straight cut divides
		{"12x12", "1x5:28", DefaultBudget, nil},
		{"1000x800", "300x200:12,170x90:3", DefaultBudget, nil},
		{"50x40", "1x2:1000", DefaultBudget, nil},
		{"6x6", "1x4:9", DefaultBudget, ErrImpossible},
		{"6x6", "1x4:9", 5, ErrNotFound},
		{"4x4", "1x5", 0, ErrImpossible},
		{"3x3", "1x2:5", 0, ErrImpossible},
	} {
		p := problem(t, c.region, c.pieces)
		if placements, err := Pack(t.Context(), p, c.budget); !errors.Is(err, c.want) || err == nil && !p.SolvedBy(placements) {
			t.Errorf("%v: got %v, want %v", p, err, c.want)
		}
	}
}

func BenchmarkPackHard(b *testing.B) {
	hard := dataset().Hard
	for i := 0; b.Loop(); i++ {
		Pack(b.Context(), hard[i%len(hard)].Problem, DefaultBudget)
	}
}

func BenchmarkNewDataset(b *testing.B) {
	for b.Loop() {
		seededDataset()
	}
}
