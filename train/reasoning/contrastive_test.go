package reasoning

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/oddone"
	"github.com/gestalt/gestalt/env/pgm"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/nn/contrastive"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

func TestModelsRecordWhatTheyTrainedOn(t *testing.T) {
	for _, c := range []struct {
		method, config string
		want           []puzzle.Task
	}{
		{Contrastive, quickLabelled, []puzzle.Task{puzzle.RPM, puzzle.Analogy, puzzle.OddOneOut, puzzle.SVRT}},
		{NoAttributes, quickUnlabelled, []puzzle.Task{puzzle.RPM}},
		{NoAttributes, quickUnlabelled + "[solver.mix]\nodd = 1\nshrunk = 1\n", []puzzle.Task{puzzle.RPM, puzzle.OddOneOut}},
	} {
		o := quick(t, c.method, c.config)
		if err := UCGS(t.Context(), o); err != nil {
			t.Fatal(err)
		}
		estimator, err := solve.Open(o.Out, tensor.CPU{})
		if got := slices.Sorted(slices.Values(solve.TrainedOn(estimator))); !slices.Equal(got, c.want) || err != nil {
			t.Error(c.method, got, err)
		}
		// A run's own settings must be fit to start another.
		o.ConfigFile = o.Out + "/config.toml"
		if _, err := configureContrastive(o, c.method); err != nil {
			t.Error(err)
		}
	}
}

func TestSettingsThatCannotWorkAreExplained(t *testing.T) {
	for _, c := range []struct{ method, config, want string }{
		{Contrastive, "[model]\nconcepts = 12", "the labels need 11 concepts of width 10"},
		{Contrastive, "[rules.mix]\nvap = -1", "vap is -1"},
		{NoAttributes, "[solver.mix]\nnear_misses = 0", "every share is 0"},
		{Contrastive, "[solver.mix]\nshrunk = 1", "shrunk panels have no labels"},
		{NoAttributes, "[rules]\nsteps = 5", "need labels"},
		{NoAttributes, "[model]\nangle_channels = 4", "angle_channels need labels"},
	} {
		if err := UCGS(t.Context(), quick(t, c.method, c.config)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// The derived sets are RAVEN's panels as an odd one out, or in two rows.
func TestRAVENIsOnlyEverAWholeMatrix(t *testing.T) {
	d, _ := openData(train.Options{}, 32)
	b, _ := newBatch(train.Options{}.Rand("test", 0), d.portions(mix{1, 1, 1, 1, 1, 1, 0}, 60), false)
	matrices := 0
	for _, g := range b.groups {
		for _, l := range g.lessons {
			if _, ok := l.panels[0].(raven.Panel); ok {
				if matrices++; g.task != puzzle.RPM || l.positions != matrixPanels {
					t.Errorf("%s has a lesson of task %v with %d positions", g.name, g.task, l.positions)
				}
			}
		}
	}
	if matrices != 20 {
		t.Errorf("%d of 60 lessons are RAVEN's, want 20", matrices)
	}
}

func TestLabels(t *testing.T) {
	grid := raven.Panel{Config: raven.Grid2x2}
	grid.Slots[2] = raven.Entity{Type: raven.Square, Size: 1, Color: 3}
	var mixed pgm.Panel
	mixed.Shapes[1], mixed.Shapes[5] = pgm.Shape{Present: true, Type: 6, Size: 9}, pgm.Shape{Present: true, Size: 9, Color: 4}
	mixed.Lines[2] = pgm.Line{Present: true, Color: 7}
	concepts, cells, levels := label(autograd.NewTape(tensor.CPU{}, autograd.Infer), []panel{grid, mixed, scene{problem: 23, class: 1}})

	var marked []string
	for i, value := range concepts.Floats() {
		if value == 1 {
			marked = append(marked, fmt.Sprint(traitNames[i/traitWidth%numTraits], " ", i%traitWidth))
		}
	}
	want := []string{
		"type 0", "type 1", "size 0", "size 1", "colour 0", "colour 1", "colour 2", "number 0", "position 2", "kind 1",
		"type 0", "type 6", "size 9", "colour 0", "colour 4", "number 0", "number 1", "position 1", "position 5", "second type 2", "second colour 7", "kind 7",
		"position 5", "kind 9",
	}
	if diff := cmp.Diff(want, marked) + cmp.Diff([]int{6, 9 + 1, 9 + 5}, cells) + cmp.Diff([]int{2, 1, 3, 12, 27, 10, 6, 27, 14}, levels); diff != "" {
		t.Error(diff)
	}

	codes := map[[traitWidth]float32]bool{}
	for shape := range oddone.NumShapes {
		codes[labelsOf(oddone.Figure{Shape: shape}).traits[typeTrait]] = true
	}
	if len(codes) != int(oddone.NumShapes) {
		t.Errorf("%d shapes have %d codes", oddone.NumShapes, len(codes))
	}
}

func TestAnglesAreKnownOnlyWhereRAVENHasAShape(t *testing.T) {
	nested := raven.Panel{Config: raven.OutInCenter}
	nested.Slots[0], nested.Slots[1] = raven.Entity{Type: raven.Square, Angle: 6}, raven.Entity{Type: raven.Triangle, Angle: 2}
	spare := [contrastive.Places]int{1, 1, 1, 1, 1, 1, 1, 1, 1, 7}
	angles, odds := anglesOf([]panel{oddone.Figure{Angle: 90}, nested}, spare)
	if diff := cmp.Diff(slices.Concat(spare[:], []int{6, 1, 1, 1, 1, 2, 1, 1, 1, 7}), angles); diff != "" {
		t.Error(diff)
	}
	known := map[int][]float32{contrastive.Places: {6: 1, 7: 0}, contrastive.Places + 5: {2: 1, 7: 0}}
	for at, got := range slices.Collect(slices.Chunk(odds, raven.NumAngles)) {
		want, ok := known[at]
		if !ok {
			want = slices.Repeat([]float32{0.125}, raven.NumAngles)
		}
		if !slices.Equal(got, want) {
			t.Errorf("place %d: odds %v, want %v", at, got, want)
		}
	}
}

func TestShrinkingScalesAndMovesTheInk(t *testing.T) {
	const side = 16
	ink := slices.Repeat([]float32{1}, side*side)
	shrunk{scale: 0.5, x: 0.5, y: 0.25}.shrink(ink, side)
	var total float32
	for _, amount := range ink {
		total += amount
	}
	if inside, left, above := ink[8*side+12], ink[8*side+6], ink[2*side+12]; total != side*side/4 || inside != 1 || left != 0 || above != 0 {
		t.Error(total, inside, left, above)
	}
}
