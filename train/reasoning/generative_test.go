package reasoning

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

func TestQuestionsKeepRowsWhole(t *testing.T) {
	q := generativePlan{Targets: 3, LastShare: 1}.ask(rand.New(rand.NewPCG(1, 2)), []bool{true, false})
	if ends := slices.Sorted(slices.Values(q.Targets[:3])); !slices.Equal(ends, []int{2, 5, 8}) || !slices.Equal(q.Missing[:4], []int{8, 8, 8, 8}) {
		t.Errorf("each row should take its turn as the last: %+v", q)
	}
	for i, panel := range q.Shown {
		position, commutes := q.Positions[i], i < 3*8
		if panel == q.Targets[i/8] || commutes && panel%3 != position%3 || !commutes && panel != 9+position {
			t.Errorf("question %d shows panel %d at %d", i/8, panel, position)
		}
	}
	if q.Missing[4] == 8 || q.Missing[4] == q.Missing[5] {
		t.Errorf("a matrix whose rows do not commute should be asked three different things: %v", q.Missing[3:])
	}
}

func TestTheWarmStartFades(t *testing.T) {
	for _, c := range []struct {
		warmStart, progress float64
		own                 int
		forget              float64
	}{{0.5, 0.1, 4, 1}, {0.5, 0.375, 2, 0.5}, {0.5, 0.6, 0, 0.25}, {0, 0.01, 0, 0.25}} {
		config := likelihoodConfig{WarmStart: c.warmStart, Forget: 0.25, generativePlan: generativePlan{Targets: 1}}
		if l := config.lesson(rand.New(rand.NewPCG(1, 2)), []bool{true, true}, c.progress); len(l.Own) != c.own || l.Forget != c.forget {
			t.Errorf("%+v: got %+v", c, l)
		}
	}
}

func TestOnlyLambdaChangesABorrowedTokenizer(t *testing.T) {
	lone := quick(t, "", quickTokenizer)
	if err := VQVAE(t.Context(), lone); err != nil {
		t.Fatal(err)
	}
	weights := func(run, name string) []float32 {
		archive, err := nn.ReadModel(run)
		if err != nil {
			t.Fatal(err)
		}
		values, err := archive.Floats(name, tensor.Shape{8})
		if err != nil {
			t.Fatal(err)
		}
		return values
	}
	from := lone.Out
	for _, c := range []struct{ method, setting string }{{"tf-patch", ""}, {Likelihood, ""}, {Likelihood, "lambda = 1.0\n"}} {
		o := quick(t, c.method, fmt.Sprintf("%stokenizer_from = %q\n%s", c.setting, from, quickSolver))
		if err := UCGS(t.Context(), o); err != nil {
			t.Fatal(err)
		}
		if kept := slices.Equal(weights(lone.Out, "encoder.out.bias"), weights(o.Out, "tokenizer.encoder.out.bias")); kept != (c.setting == "") {
			t.Errorf("%+v: the tokenizer was kept: %v", c, kept)
		}
		from = o.Out
	}
	err := UCGS(t.Context(), quick(t, "tf-mono", fmt.Sprintf("tokenizer_from = %q\n", from)))
	if !strings.HasPrefix(fmt.Sprint(err), "tokenizer_from: ") {
		t.Errorf("a backbone of another kind gave %v", err)
	}
}

func TestAblationPresetsAreValid(t *testing.T) {
	var err error
	for _, method := range Ablations() {
		for _, preset := range ablationPresets(method) {
			err = errors.Join(err, preset.Validate())
		}
	}
	if len(Ablations()) != 6 || err != nil {
		t.Error(Ablations(), err)
	}
}
