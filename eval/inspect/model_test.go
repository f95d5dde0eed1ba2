package inspect

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/vqvae"
)

// saved returns a run folder whose only file holds an untrained model.
func saved[M any, C nn.Config](t *testing.T, file, kind string, build func(nn.Scope, C) M, config C) string {
	t.Helper()
	s, _ := newScope()
	build(s, config)
	folder := t.TempDir()
	archive, err := nn.NewModelArchive(kind, config, s.Params())
	if err == nil {
		err = atomicfile.Write(filepath.Join(folder, file), archive.Write)
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestEveryKindOfModelIsTraced(t *testing.T) {
	tokenizer := vqvae.Config{Side: 16, Channels: 3, Halvings: 3, Width: 4, Hidden: 2, Quantizer: nn.QuantizerConfig{Codes: 4, Width: 2}}
	reward := clip.Config{Width: 4, Temperature: 1, Tower: "cnn", CNN: clip.CNNConfig{Side: 8, Channels: []int{2}, Strides: []int{2}},
		Text: text.Config{TransformerConfig: nn.TransformerConfig{Layers: 1, Width: 4, Heads: 2, Hidden: 4}}}
	for _, name := range append([]string{
		saved(t, nn.CheckpointFile, vqvae.Kind, vqvae.New, tokenizer), saved(t, nn.ModelFile, clip.Kind, clip.New, reward),
	}, Embedded...) {
		m, err := Open(name, cpu)
		if err != nil {
			t.Fatal(err)
		}
		trace, err := m.Trace(t.Context(), Input{})
		if err != nil {
			t.Fatal(err)
		}
		params, run, learning := 0, 0, 0
		for _, l := range trace.Layers {
			params += l.Params
			if l.Shape != nil { // a solver's pass does not draw
				run++
			}
			if l.Gradient != nil && l.Gradient.Std > 0 {
				learning++
			}
			if l.Statistics != nil && l.NotFinite > 0 {
				t.Errorf("%s: layer %s is not finite", m.Kind, l.Name)
			}
		}
		if root := trace.Layers[0]; params != m.Params.Count() || root.TotalParams != params || root.FLOPs == 0 || run == 0 || 3*learning < 2*run {
			t.Errorf("%s: %d parameters, and gradients in %d of the %d layers that ran, under %+v", m.Kind, params, learning, run, root)
		}
	}
}

func TestInputsAreCheckedAndUsed(t *testing.T) {
	_, rng := newScope()
	figure := env.PlayRandom(tangram.New(), rng).(*tangram.State)
	for _, c := range []struct {
		model string
		input Input
		want  string // in the error, or else in the input's description
	}{
		{"solver", Input{Text: "a swan"}, "reads puzzles"},
		{"solver", Input{Puzzle: &puzzle.Problem{}}, "no candidates"},
		{"composer", Input{Puzzle: &puzzle.Problem{}}, "not puzzles"},
		{"composer", Input{Text: "qwxz"}, "knows no word"},
		{"composer", Input{Figure: tangram.New()}, "not finished"},
		{"composer", Input{Text: "a dog", Figure: figure}, `"a dog" and the given figure`},
		{"packer", Input{Figure: figure}, "no tangrams"},
		{"packer", Input{Text: "a swan"}, "want a region and pieces"},
		{"packer", Input{Text: "6x4 2x3:2"}, "width 6 and height 4"},
		{"packer", Input{Text: " 7 X 5  2 × 3:2, 1x2"}, "width 7 and height 5"},
	} {
		m, err := Open(c.model, cpu)
		if err != nil {
			t.Fatal(err)
		}
		trace, err := m.Trace(t.Context(), c.input)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && !strings.Contains(trace.Input, c.want) {
			t.Errorf("%s: got error %v, want %q", c.model, err, c.want)
		}
	}
}
