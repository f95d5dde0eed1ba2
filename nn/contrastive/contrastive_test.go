package contrastive_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/tensor"
)

var (
	tiny = contrastive.Config{Side: 32, Channels: 2, Embedding: 10, Concepts: 3, ConceptWidth: 2, RuleWidth: 8, RuleBlocks: 2, Guesses: 2}
	nine = []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	near = cmpopts.EquateApprox(1e-5, 1e-5)
)

func TestTrainsAsPyTorchDoes(t *testing.T) {
	file := reference.Open(t, "tiny")
	var model *contrastive.Model
	params := file.Restore(func(s nn.Scope) { model = contrastive.New(s, tiny) })
	file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
		panels := file.Input(tape, "panels")
		concepts := model.Encoder.Forward(panels)
		loss := nn.MSE(model.Decoder.Forward(concepts, nil), panels)
		for _, gap := range []contrastive.Gap{{Panels: nine, Missing: 8}, {Panels: nine, Missing: 3}, {Panels: nine[:6], Missing: 1}, {Panels: nine[:4], Missing: 2}} {
			scores := model.Predictor.Forward(concepts, []contrastive.Gap{gap}).Scores(concepts.Unsqueeze(0))
			loss = loss.Add(nn.CrossEntropy(scores, []int{gap.Missing})).Sub(scores.Select(1, gap.Missing).Sum().Scale(0.1))
		}
		return loss
	})
}

// predict runs an untrained model on a fixed table of nine panels.
func predict(gaps ...contrastive.Gap) contrastive.Prediction {
	rng := rand.New(rand.NewPCG(1, 2))
	model, values := contrastive.New(nn.NewScope(tensor.CPU{}, rng), tiny), make([]float32, 9*3*2)
	for i := range values {
		values[i] = 2*rng.Float32() - 1
	}
	return model.Predictor.Forward(autograd.NewTape(tensor.CPU{}, autograd.Infer).Input(values, 9, 3, 2), gaps)
}

func TestWhatAPredictionDependsOn(t *testing.T) {
	const none = contrastive.Absent
	for name, c := range map[string]struct {
		a, b contrastive.Gap
		same bool
	}{
		"the hidden panel":       {contrastive.Gap{Panels: nine, Missing: 4}, contrastive.Gap{Panels: []int{0, 1, 2, 3, none, 5, 6, 7, 8}, Missing: 4}, true},
		"the order of a set":     {contrastive.Gap{Panels: nine[:5], Missing: 4}, contrastive.Gap{Panels: []int{4, 2, 3, 1, 0}, Missing: 0}, true},
		"the order of rows":      {contrastive.Gap{Panels: nine, Missing: 8, RowsOnly: true}, contrastive.Gap{Panels: []int{6, 7, 8, 3, 4, 5, 0, 1, 2}, Missing: 2, RowsOnly: true}, true},
		"a row that is absent":   {contrastive.Gap{Panels: nine[:6], Missing: 5}, contrastive.Gap{Panels: []int{none, none, none, 0, 1, 2, 3, 4, 5}, Missing: 8}, true},
		"a row with two gaps":    {contrastive.Gap{Panels: nine[:5], Missing: 4}, contrastive.Gap{Panels: []int{0, 1, 2, 3, none, 5}, Missing: 5}, true},
		"the order within a row": {contrastive.Gap{Panels: nine[:6], Missing: 5}, contrastive.Gap{Panels: []int{1, 0, 2, 3, 4, 5}, Missing: 5}, false},
		"the columns":            {contrastive.Gap{Panels: nine, Missing: 8}, contrastive.Gap{Panels: nine, Missing: 8, RowsOnly: true}, false},
	} {
		if same := cmp.Equal(predict(c.a).Means.Floats(), predict(c.b).Means.Floats(), near); same != c.same {
			t.Errorf("%s: the predictions are the same: %v", name, same)
		}
	}
}

func TestGapsInABatchAreApart(t *testing.T) {
	a, b := contrastive.Gap{Panels: nine, Missing: 8}, contrastive.Gap{Panels: []int{8, 6, 4, 2, 0, 1, 3, 5, 7}, Missing: 1}
	if diff := cmp.Diff(slices.Concat(predict(a).Means.Floats(), predict(b).Means.Floats()), predict(a, b).Means.Floats(), near); diff != "" {
		t.Error(diff)
	}
}

func TestDensitiesIntegrateToOne(t *testing.T) {
	const step, points = 0.25, 65
	var grid []float32
	for i := range points * points {
		grid = append(grid, step*float32(i/points-points/2), step*float32(i%points-points/2))
	}
	p := predict(contrastive.Gap{Panels: nine, Missing: 2})
	totals := p.LogDensities(p.Means.Tape().Input(grid, 1, points*points, 1, 2)).Exp().Sum(0, 1).Scale(step * step)
	if diff := cmp.Diff([]float32{1, 1, 1}, totals.Floats(), cmpopts.EquateApprox(0, 1e-3)); diff != "" {
		t.Error(diff)
	}
}

func TestSamplesKeepWhatIsCertainAndDecideWhatIsNot(t *testing.T) {
	const count = 2000
	tape, log := autograd.NewTape(tensor.CPU{}, autograd.Infer), func(x float64) float32 { return float32(math.Log(x)) }
	p := contrastive.Prediction{
		LogOdds:    tape.Input([]float32{log(0.25), log(0.75)}, 1, 1, 2),
		Means:      tape.Input([]float32{0.3, 0.5, -0.3, 0.5}, 1, 1, 2, 2),
		LogSpreads: tape.Input([]float32{log(0.34), log(1.4), log(0.34), log(1.4)}, 1, 1, 2, 2),
	}
	seen := map[float32]float64{}
	for _, value := range p.Sample(rand.New(rand.NewPCG(1, 2)), count).Floats() {
		seen[value] += 1.0 / count
	}
	if diff := cmp.Diff(map[float32]float64{0.3: 0.25, -0.3: 0.75, 1: 0.75, -1: 0.25}, seen, cmpopts.EquateApprox(0, 0.03)); diff != "" {
		t.Error(diff)
	}
}

func TestACellsConceptsFollowFromThatCellAlone(t *testing.T) {
	c := tiny
	c.Concepts, c.CellConcepts = 1+2*contrastive.Cells, 2
	encoder := contrastive.New(nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2))), c).Encoder
	// cellsConcepts shows something in one cell of a panel, and returns the concepts of each.
	cellsConcepts := func(cell int) [][]float32 {
		features := make([]float32, contrastive.Cells*c.CellWidth())
		features[cell*c.CellWidth()] = 1
		logits := encoder.Logits(autograd.NewTape(tensor.CPU{}, autograd.Infer).Input(features, 1, contrastive.Cells, c.CellWidth()))
		return slices.Collect(slices.Chunk(logits.Floats()[c.ConceptWidth:], 2*c.ConceptWidth))
	}
	want, got := cellsConcepts(3), cellsConcepts(5)
	if cmp.Equal(got, want, near) {
		t.Error("moving it changed nothing")
	}
	if want[3], want[5] = want[5], want[3]; !cmp.Equal(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
	if c.Concepts--; c.Validate() == nil {
		t.Error("no concept is left for the whole panel, and that passes")
	}
}

func TestRowMates(t *testing.T) {
	const none = contrastive.Absent
	for _, c := range []struct {
		gap  contrastive.Gap
		want []int
	}{
		{contrastive.Gap{Panels: nine, Missing: 8}, []int{6, 7}},
		{contrastive.Gap{Panels: nine[:6], Missing: 1}, []int{0, 2}},
		{contrastive.Gap{Panels: nine[:5], Missing: 1}, nil},
		{contrastive.Gap{Panels: []int{0, 1, 2, none, 3, none}, Missing: 5}, nil},
	} {
		if got := c.gap.RowMates(); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.gap, got, c.want)
		}
	}
}

func TestTheAngleOfEveryPlaceChangesOnlyItsOwnPanel(t *testing.T) {
	c := tiny
	c.AngleChannels, c.PatchLayers, c.Channels = 2, 1, 8
	decoder := contrastive.New(nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2))), c).Decoder
	draw := func(angles []int) [][]float32 {
		tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
		return slices.Collect(slices.Chunk(decoder.Forward(tape.Const(tape.Zeros(2, c.Concepts, c.ConceptWidth)), angles).Floats(), c.Side*c.Side))
	}
	before := draw(make([]int, 2*contrastive.Places))
	for place := range contrastive.Places {
		angles := make([]int, 2*contrastive.Places)
		angles[contrastive.Places+place] = 5
		if after := draw(angles); !cmp.Equal(after[0], before[0], near) || cmp.Equal(after[1], before[1], near) {
			t.Errorf("turning place %d of the second panel should change it, and not the first", place)
		}
	}
}
