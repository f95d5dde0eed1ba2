package raven

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var schemeNames = []string{RAVEN: "RAVEN", IRAVEN: "IRAVEN", RAVENFair: "RAVENFair", Contrastive: "Contrastive", NearMisses: "NearMisses"}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func generate(config Config, scheme Scheme, n int) []Problem {
	rng, problems := rand.New(rand.NewPCG(uint64(config), uint64(scheme))), make([]Problem, n)
	for i := range problems {
		problems[i] = Generate(rng, config, scheme)
	}
	return problems
}

func TestOnlyTheAnswerObeysTheRules(t *testing.T) {
	for scheme, want := range map[Scheme]int{RAVEN: 8, IRAVEN: 8, RAVENFair: 8, Contrastive: 4, NearMisses: 8} {
		for config := range NumConfigs {
			for _, p := range generate(config, scheme, 300) {
				if len(p.Candidates) != want {
					t.Fatalf("%s: %d candidates, want %d", schemeNames[scheme], len(p.Candidates), want)
				}
				for i, candidate := range p.Candidates {
					if got := obeysRules(p, candidate); got != (i == p.Answer) {
						t.Fatalf("%s: candidate %d obeys the rules: %v\n%+v", schemeNames[scheme], i, got, p)
					}
				}
			}
		}
	}
}

func TestOfficialAnswersObeyTheRules(t *testing.T) {
	for dataset := range datasets {
		for _, p := range officialProblems(t, dataset) {
			if !obeysRules(p.Problem, p.Candidates[p.Answer]) {
				t.Errorf("%s: the checker rejects the answer", p.path)
			}
		}
	}
}

func TestCandidatesLookDifferent(t *testing.T) {
	for _, p := range generate(OutInGrid, Contrastive, 200) {
		seen := map[string]bool{}
		for _, candidate := range p.Candidates {
			seen[string(candidate.Image().Pix)] = true
		}
		if len(seen) != len(p.Candidates) {
			t.Fatalf("two candidates have the same pixels: %+v", p)
		}
	}
}

// Some rules leave only one or two attributes to change, and a 2×2 grid few
// values for them. Thousands of problems are needed to meet each case.
func TestSmallGridAlwaysFindsCandidates(t *testing.T) {
	for _, p := range generate(Grid2x2, IRAVEN, 20000) {
		if len(p.Candidates) != 8 {
			t.Fatalf("%d candidates: %+v", len(p.Candidates), p)
		}
	}
}

func TestSeedDeterminesProblem(t *testing.T) {
	for scheme := range schemeNames {
		if diff := cmp.Diff(generate(OutInGrid, Scheme(scheme), 3), generate(OutInGrid, Scheme(scheme), 3)); diff != "" {
			t.Error(diff)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	for scheme, name := range schemeNames {
		b.Run(name, func(b *testing.B) {
			rng := newRand()
			for b.Loop() {
				Generate(rng, Config(rng.IntN(int(NumConfigs))), Scheme(scheme))
			}
		})
	}
}
