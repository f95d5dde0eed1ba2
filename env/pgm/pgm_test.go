package pgm

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/env/internal/puzzletest"
)

var generators = map[string]func(*rand.Rand) Problem{
	"matrix": Matrix,
	"normal": func(rng *rand.Rand) Problem { return Analogy(rng, Normal) },
	"lbc":    func(rng *rand.Rand) Problem { return Analogy(rng, Contrasting) },
}

func TestOnlyTheAnswerCompletesAMatrix(t *testing.T) {
	rng, seen := rand.New(rand.NewPCG(1, 0)), map[Rule]bool{}
	for range 400 {
		p := Matrix(rng)
		for i, candidate := range p.Candidates {
			if matrixObeys(p, candidate) != (i == p.Answer) || slices.Index(p.Candidates, candidate) != i {
				t.Fatalf("candidate %d of %+v", i, p)
			}
		}
		for _, rule := range p.Rules {
			seen[rule] = true
		}
	}
	if len(seen) != 29 {
		t.Errorf("saw %d rules, want PGM's 29", len(seen))
	}
}

func TestOnlyTheAnswerCompletesAnAnalogy(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	for i := range 300 {
		scheme := Scheme(i % 2)
		p := Analogy(rng, scheme)
		attribute, relation := parts(p.Rules[1])
		if shown := relationsIn(p.Context[:3]...); !slices.Equal(shown, []string{relation}) ||
			!rowObeys(attribute, relation, p.Context[3], p.Context[4], p.Candidates[p.Answer]) {
			t.Fatalf("the first row shows %v in %+v", shown, p)
		}
		for j, candidate := range p.Candidates {
			shown := relationsIn(p.Context[3], p.Context[4], candidate)
			if slices.Contains(shown, relation) != (j == p.Answer) || j != p.Answer && (len(shown) == 1) != (scheme == Contrasting) {
				t.Fatalf("candidate %d shows %v in %+v", j, shown, p)
			}
		}
	}
}

func TestCandidatesHoldNoHint(t *testing.T) {
	for name, generate := range generators {
		t.Run(name, func(t *testing.T) {
			rng, problems := rand.New(rand.NewPCG(3, 0)), make([]puzzletest.Blind, 3000)
			for i := range problems {
				p := generate(rng)
				problems[i].Answer = p.Answer
				for _, candidate := range p.Candidates {
					var traits []int
					for _, s := range candidate.values() {
						traits = append(traits, int(s), s.size())
					}
					problems[i].Traits = append(problems[i].Traits, traits)
				}
			}
			puzzletest.RequireChance(t, problems)
		})
	}
}

func TestEveryLevelShows(t *testing.T) {
	seen := map[string]Panel{}
	require := func(p Panel) {
		pixels := string(p.Image().Pix)
		if twin, ok := seen[pixels]; ok {
			t.Errorf("%v looks like %v", p, twin)
		}
		seen[pixels] = p
	}
	require(Panel{})
	for i := range NumShapeTypes * NumSizes * NumColors {
		require(Panel{Shapes: [NumSlots]Shape{{true, uint8(i / 100), uint8(i / 10 % 10), uint8(i % 10)}}})
	}
	for i := range NumLineTypes * NumColors {
		var p Panel
		p.Lines[i/10] = Line{true, uint8(i % 10)}
		require(p)
	}
}

func TestShapesLieOverLines(t *testing.T) {
	p := Panel{Shapes: [NumSlots]Shape{5: {Present: true, Color: 2}}, Lines: [NumLineTypes]Line{3: {true, 9}}}
	if row := p.Image().Pix[80*PanelSize:]; !bytes.Equal([]byte{row[0], row[120], row[PanelSize*5]}, []byte{0, 175, 255}) {
		t.Errorf("line %d, shape %d, paper %d", row[0], row[120], row[PanelSize*5])
	}
}

func BenchmarkGenerate(b *testing.B) {
	for name, generate := range generators {
		b.Run(name, func(b *testing.B) {
			for rng := rand.New(rand.NewPCG(1, 0)); b.Loop(); {
				generate(rng)
			}
		})
	}
}

func BenchmarkImage(b *testing.B) {
	var panels []Panel
	for rng := rand.New(rand.NewPCG(1, 0)); len(panels) < 200; {
		panels = append(panels, Matrix(rng).Context[0])
	}
	for i := 0; b.Loop(); i++ {
		panels[i%len(panels)].Image()
	}
}
