package raven

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gestalt/gestalt/env/internal/chance"
)

// A trait is one observable fact: in which respect, and what value.
type trait struct {
	respect string
	value   int
}

var attributeNames = []string{Type: "type", Size: "size", Color: "colour", Number: "number", Position: "position"}

// traitsOf takes at most one sample in each respect from each component, so
// that the samples are independent.
func traitsOf(p Problem, dataset string) (traits []trait) {
	answer, wrong := p.Candidates[p.Answer], p.Candidates[(p.Answer+1)%len(p.Candidates)]
	add := func(respect string, value int) { traits = append(traits, trait{respect, value}) }
	changes := 0
	for i, rules := range p.Rules {
		slots := slotsOf(answer, i)
		if len(slots) > 1 {
			add("layout rule", 10*int(rules.Layout.Attribute)+int(rules.Layout.Relation))
			add("first count", valuesOf(slotsOf(p.Context[0], i), Number)[0])
		}
		add("uniform", map[bool]int{true: 1}[rules.Uniform])
		add("angle", int(slots[valuesOf(slots, Position)[0]].Angle))
		for attribute, name := range attributeNames {
			values := valuesOf(slots, Attribute(attribute))
			add("answer's lowest "+name, values[0])
			if Attribute(attribute) <= Color {
				add(name+" rule", int(rules.Entity[attribute].Relation))
				add("second panel's lowest "+name, valuesOf(slotsOf(p.Context[1], i), Attribute(attribute))[0])
			}
			if !slices.Equal(values, valuesOf(slotsOf(wrong, i), Attribute(attribute))) {
				changes++
			}
		}
	}
	add("changes in a distractor of "+dataset, changes)
	return traits
}

func TestStatisticsMatchOfficialFiles(t *testing.T) {
	const ratio = 15 // of generated problems to official ones
	observed, generated := map[trait]float64{}, map[trait]float64{}
	for dataset, scheme := range datasets {
		official := officialProblems(t, dataset)
		for _, p := range official {
			for _, trait := range traitsOf(p.Problem, dataset) {
				observed[trait]++
				generated[trait] += 0
			}
		}
		for config := range NumConfigs {
			for _, p := range generate(config, scheme, ratio*len(official)/int(NumConfigs)) {
				for _, trait := range traitsOf(p, dataset) {
					generated[trait]++
				}
			}
		}
	}
	chiSquared, cells := map[string]float64{}, map[string]float64{}
	for trait, n := range generated {
		chiSquared[trait.respect] += math.Pow(ratio*observed[trait]-n, 2) / (ratio * (observed[trait] + n))
		cells[trait.respect]++
	}
	for respect, statistic := range chiSquared {
		p := distuv.ChiSquared{K: cells[respect] - 1}.Survival(statistic)
		t.Logf("%s: p = %.3f", respect, p)
		if p < 0.002 {
			t.Errorf("%s is distributed unlike the official files': p = %.2g", respect, p)
		}
	}
}

// blindAccuracy is how often the best-scored candidate is the answer, with
// ties shared out.
func blindAccuracy(problems []Problem, score func(candidate Panel, all []Panel) float64) (accuracy float64) {
	for _, p := range problems {
		var scores []float64
		for _, candidate := range p.Candidates {
			scores = append(scores, score(candidate, p.Candidates))
		}
		if top := slices.Max(scores); scores[p.Answer] == top {
			accuracy += 1 / float64(len(slices.DeleteFunc(scores, func(s float64) bool { return s < top })))
		}
	}
	return accuracy / float64(len(problems))
}

// features hashes the values of each attribute of each component.
func features(p Panel) (hashes []uint64) {
	for i := range configs[p.Config].components {
		for attribute := range Position + 1 {
			hash := uint64(p.Config)<<8 | uint64(i)<<4 | uint64(attribute)
			for _, v := range valuesOf(slotsOf(p, i), attribute) {
				hash = hash*1000003 + uint64(v) + 1
			}
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

func generateAll(scheme Scheme, n int) (problems []Problem) {
	for config := range NumConfigs {
		problems = append(problems, generate(config, scheme, n)...)
	}
	return problems
}

func TestVoteAmongCandidates(t *testing.T) {
	vote := func(candidate Panel, all []Panel) (votes float64) {
		own := features(candidate)
		for _, other := range all {
			for i, feature := range features(other) {
				if feature == own[i] {
					votes++
				}
			}
		}
		return votes
	}
	for scheme, want := range map[Scheme][2]float64{RAVEN: {0.9, 1}, IRAVEN: {0.11, 0.15}, Contrastive: {0.23, 0.27}} {
		got := blindAccuracy(generateAll(scheme, 100), vote)
		t.Logf("%s: %.3f", schemeNames[scheme], got)
		if got < want[0] || got > want[1] {
			t.Errorf("%s: a vote scores %.3f, want within %v", schemeNames[scheme], got, want)
		}
	}
}

func TestContrastiveCandidatesAreEquallyPlausible(t *testing.T) {
	// A naive Bayes classifier learns which values answers tend to have.
	problems := generateAll(Contrastive, 3000)
	chance.Shuffle(newRand(), problems)
	train, test := problems[:len(problems)/2], problems[len(problems)/2:]
	right, all := map[uint64]float64{}, map[uint64]float64{}
	for _, p := range train {
		for i, candidate := range p.Candidates {
			for _, feature := range features(candidate) {
				if all[feature]++; i == p.Answer {
					right[feature]++
				}
			}
		}
	}
	got := blindAccuracy(test, func(candidate Panel, _ []Panel) (score float64) {
		for _, feature := range features(candidate) {
			score += math.Log((right[feature] + 5) / (all[feature] + 20))
		}
		return score
	})
	t.Logf("%.3f", got)
	if math.Abs(got-0.25) > 0.013 { // three standard errors
		t.Errorf("a classifier without the context scores %.3f, want 0.25", got)
	}
}
