package solve

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

func untrained() (*Contrastive, *Likelihood) {
	s := nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2)))
	chooser := contrastive.New(s.In("chooser"), contrastive.Config{Side: 32, Channels: 4, Embedding: 16, Concepts: 3, ConceptWidth: 2, RuleWidth: 8, RuleBlocks: 1, Guesses: 2})
	drawer := ucgs.New(s.In("drawer"), ucgs.Config{Concepts: 2, Positions: 10, Transformer: nn.TransformerConfig{Layers: 1, Width: 8, Heads: 2, Hidden: 8},
		Tokenizer: vqvae.Config{Side: 32, Channels: 1, Halvings: 3, Width: 8, Hidden: 4, Quantizer: nn.QuantizerConfig{Codes: 64, Width: 2}}})
	return NewContrastive(chooser, s.Backend()), NewLikelihood(drawer, s.Backend())
}

func matrix(seed uint64) puzzle.Problem {
	return raven.Generate(rand.New(rand.NewPCG(seed, 0)), raven.Grid2x2, raven.IRAVEN).Draw()
}

func TestCandidatesAreScoredAlone(t *testing.T) {
	chooser, drawer := untrained()
	for _, estimator := range []Estimator{chooser, drawer} {
		whole := LastPanel(matrix(1))
		queries := []Query{whole, {matrix(2).Panels()[:9], 8, nil}}
		queries[1].Context[8] = nil
		for _, candidate := range whole.Candidates {
			queries = append(queries, Query{whole.Context, whole.Missing, []*image.Gray{candidate}})
		}
		scores, err := estimator.LogScores(queries)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(scores[0], slices.Concat(scores[1:]...), cmpopts.EquateApprox(1e-5, 1e-5)); diff != "" {
			t.Errorf("%T: %s", estimator, diff)
		}
		if slices.Max(scores[0])-slices.Min(scores[0]) < 1e-3 {
			t.Errorf("%T cannot tell the candidates apart: %v", estimator, scores[0])
		}
	}
}

func TestEachPanelIsEncodedOnce(t *testing.T) {
	panels := slices.Concat(matrix(1).Panels(), matrix(2).Context)
	seen := make(chan *image.Gray, 3*len(panels))
	encoded := encode(newRunner(tensor.CPU{}), slices.Repeat(panels, 3), func(_ *workspace, some []*image.Gray) (indices []int) {
		for _, panel := range some {
			seen <- panel
			indices = append(indices, slices.Index(panels, panel))
		}
		return indices
	})
	if got := encoded.of([]*image.Gray{panels[20], panels[3]}); len(seen) != len(panels) || !slices.Equal(got, []int{20, 3}) {
		t.Errorf("%d encodings of %d panels; got %v", len(seen), len(panels), got)
	}
}

func TestWhichQueriesEachModelTakes(t *testing.T) {
	chooser, drawer := untrained()
	p := matrix(1).Panels()
	middle := Query{[]*image.Gray{p[0], nil, nil, p[3]}, 1, p[8:]}
	for _, c := range []struct {
		estimator Estimator
		query     Query
		want      string
	}{
		{drawer, middle, "<nil>"},
		{drawer, Query{append(p[:10:10], nil), 10, p[8:]}, "the model cannot answer this: the puzzle has 11 positions, but it knows only 10"},
		{drawer, Query{make([]*image.Gray, 3), 0, p[8:]}, "the model cannot answer this: the puzzle has no context"},
		{chooser, middle, "<nil>"},
		{chooser, Query{append(p[:14:14], nil), 14, p[8:]}, "<nil>"},
		{chooser, Query{make([]*image.Gray, 3), 0, p[8:]}, "the model cannot answer this: the puzzle has no context"},
	} {
		if _, err := c.estimator.LogScores([]Query{c.query}); fmt.Sprint(err) != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestGenerationDependsOnlyOnItsSeed(t *testing.T) {
	_, drawer := untrained()
	generate := func(seed uint64) []uint8 {
		panel, err := drawer.Generate(LastPanel(matrix(1)), rand.New(rand.NewPCG(seed, 0)))
		if err != nil {
			t.Fatal(err)
		}
		return panel.Pix
	}
	if first := generate(1); len(first) != 32*32 || !slices.Equal(first, generate(1)) || slices.Equal(first, generate(2)) {
		t.Error("want one 32×32 panel for each seed")
	}
}

func TestEachKeepsOrderPastAFailure(t *testing.T) {
	names, missing := make([]string, 200), errors.New("missing")
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	brightest := scorer(func(_, candidate float64) float64 { return candidate })
	next := 0
	for outcome := range Files(brightest, func(name string) (puzzle.Problem, error) {
		i, _ := strconv.Atoi(name)
		if i == 77 {
			return puzzle.Problem{}, missing
		}
		return problem(100, uint8(i)), nil
	}, names) {
		if i, _ := strconv.Atoi(outcome.Path); i != next || (outcome.Err == missing) != (i == 77) || i != 77 && outcome.Scores[1] != float32(i) {
			t.Errorf("outcome %d is %d: %+v", next, i, outcome)
		}
		next++
	}
	if next != len(names) {
		t.Errorf("%d outcomes", next)
	}
}

func TestEachReadsOnlyALittleAhead(t *testing.T) {
	listed, solved := 0, 0
	endless := func(yield func(puzzle.Entry, error) bool) {
		for listed++; yield(puzzle.Entry{Load: func() (puzzle.Problem, error) { return problem(1, 2), nil }}, nil); listed++ {
		}
	}
	for range Each(ramp{}, endless) {
		if ahead := listed - solved; ahead > problemsPerThread*kernels.Threads() {
			t.Fatalf("%d entries are waiting", ahead)
		}
		if solved++; solved == 5000 {
			break
		}
	}
}
