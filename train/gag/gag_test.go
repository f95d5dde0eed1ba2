package gag

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	compare "github.com/gestalt/gestalt/eval/methods"
	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/internal/testenv"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
)

type recipe = func(context.Context, train.Options) error

func small(t *testing.T, data string) train.Options {
	return train.Options{Preset: "tiny", ConfigFile: "testdata/small.toml", Data: data, Out: t.TempDir(), Seed: 1}
}

func read(t *testing.T, folder, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// interrupter cancels a run when its progress shows some text.
type interrupter struct {
	text   string
	cancel context.CancelFunc
}

func (i interrupter) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte(i.text)) {
		i.cancel()
	}
	return len(p), nil
}

// trainTwice returns a run's folder, having checked that a run which is stopped
// in imitation, in self-play and at any later points ends with the same weights.
func trainTwice(t *testing.T, run recipe, data string, later ...string) string {
	whole, broken := small(t, data), small(t, data)
	if err := run(t.Context(), whole); err != nil {
		t.Fatal(err)
	}
	broken.Resume = true
	for _, text := range append([]string{"imitation 100/150 validation", "self-play 5/7 validation"}, later...) {
		ctx, cancel := context.WithCancel(t.Context())
		broken.Progress = interrupter{text, cancel}
		if err := run(ctx, broken); !errors.Is(err, context.Canceled) {
			t.Fatalf("stopping at %q: %v", text, err)
		}
	}
	if err := run(t.Context(), broken); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{nn.ModelFile, "imitation.png", "self-play.png"} {
		if !bytes.Equal(read(t, whole.Out, name), read(t, broken.Out, name)) {
			t.Errorf("resuming changed %s", name)
		}
	}
	return whole.Out
}

func TestTangramLearnsAndResumes(t *testing.T) {
	data := kilogramtest.Folder(t)
	got := measure(t, trainTwice(t, Tangram, data, "editing 1/2 validation"), data, "(reward|search)", compare.Options{Gumbels: []float64{0.5}})
	if got["reward model: ten-way, development"] < 90 || got["search, one game, g = 0.5: valid"] != 100 {
		t.Errorf("got %v; want ten figures known by heart, and only valid ones made", got)
	}
	if got["search, revised: valid"] != 100 || got["search, revised: novel"] < 80 {
		t.Errorf("got %v; want revisions that are valid and new", got)
	}
}

func TestRectLearnsAndResumes(t *testing.T) {
	got := measure(t, trainTwice(t, Rect, ""), "", "search", compare.Options{Limit: 100, Gumbels: []float64{0.5}})
	if got["search, one game, g = 0.5: easy"] < 25 {
		t.Errorf("got %v; want a quarter of the easy problems learned", got)
	}
}

func TestClipBeatsChanceOnKiloGram(t *testing.T) {
	o := train.Options{Preset: "tiny", Data: testenv.Data(t, "kilogram"), Out: t.TempDir(), Seed: 1}
	if err := Clip(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	if got := measure(t, o.Out, o.Data, "reward", compare.Options{}); got["reward model: ten-way, development"] < 16 {
		t.Errorf("got %v; want well over 10%% of games", got)
	}
}

func TestPresetsAreValid(t *testing.T) {
	for _, usual := range []func() Config{tangramDefault, rectDefault} {
		for name, c := range presets(usual) {
			if err := c.Validate(); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	data := kilogramtest.Folder(t)
	for _, c := range []struct {
		run                recipe
		data, config, want string
	}{
		{Tangram, "", "", "needs --data"},
		{Clip, "nowhere", "", "nowhere: no such file"},
		{Rect, "somewhere", "", "takes no --data"},
		{Clip, "", "pretrained = {clip = 'a', teacher = 'b'}", "already reads any word"},
		{Clip, data, "pretrained.clip = './nowhere'", `pretrained.clip: "./nowhere" is neither`},
		{Tangram, data, "model.policy.fusion.heads = 16\npretrained.vit = '" + checkpoints + "vit'", "width 8 does not divide into 16 heads"},
		{Clip, "", "model.tower = 'mlp'", "want cnn or vit"},
		{Rect, "", "model.reward.cnn.strides = [1]", "model: reward: cnn: 1 strides for 3 layers"},
		{Rect, "", "model.policy.fusion.width = 32", "is not the board's"},
		{Rect, "", "model.policy.board.channels = 1", "channels is 1, want 3"},
		{Rect, "", "methods.from = 'nowhere'", "methods.from: open nowhere: no such file"},
		{Rect, "", "methods.from = '../../nn/pretrained/tangram.safetensors'", `holds a "tangram" model, want rect`},
		{Rect, "", "methods.minutes = -1", "methods: minutes is -1"},
		{Rect, "", "model.revision = {rounds = 1, drafts = 1}", "only tangrams can be revised"},
		{Tangram, data, "editing.rounds = 0", "editing: rounds is 0"},
		{Rect, "", "self_play.imitated = 1.0", "self_play: imitated is 1"},
	} {
		if err := c.run(t.Context(), configure(t, small(t, c.data), c.config)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
