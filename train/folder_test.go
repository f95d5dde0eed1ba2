package train_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
)

func TestAFolderServesOnlyItsOwnRun(t *testing.T) {
	folder := t.TempDir()
	model, faster := finish(t, train.Options{Out: folder}), toyPreset()
	faster.Adam.Rate = 0.5
	for want, change := range map[string]func(*train.Options, *train.Recipe){
		"already holds a run":                func(o *train.Options, _ *train.Recipe) { o.Resume = false },
		"no run folder":                      func(o *train.Options, _ *train.Recipe) { o.Out = "" },
		"the seed is 9223372036854775808":    func(o *train.Options, _ *train.Recipe) { o.Seed = 1 << 63 },
		"between checkpoints is -1ns":        func(o *train.Options, _ *train.Recipe) { o.CheckpointEvery = -1 },
		"seed = 0, not seed = 7":             func(o *train.Options, _ *train.Recipe) { o.Seed = 7 },
		"data = 'other'":                     func(o *train.Options, _ *train.Recipe) { o.Data = "some/other" },
		"recipe = 'toy', not":                func(_ *train.Options, r *train.Recipe) { r.Name = "other" },
		"[adam] rate = 0.05, not rate = 0.5": func(_ *train.Options, r *train.Recipe) { r.Config = faster },
	} {
		o := train.Options{Out: folder, Resume: true}
		r := toy(o, carryOn)
		change(&o, &r)
		expectError(t, train.Run(t.Context(), o, r), want)
	}

	write(t, folder, "run.toml", strings.Replace(read(t, folder, "run.toml"), "version = 1", "version = 99", 1))
	o := train.Options{Out: folder, Resume: true}
	expectError(t, train.Run(t.Context(), o, toy(o, carryOn)), "format 99 is newer")
	write(t, folder, "run.toml", "")
	expectError(t, train.Run(t.Context(), o, toy(o, carryOn)), "run.toml: damaged")
	if read(t, folder, nn.ModelFile) != model {
		t.Error("a refused run changed the model")
	}
}

func TestOtherFilesAreNotOverwritten(t *testing.T) {
	o := train.Options{Out: t.TempDir(), Resume: true}
	path := write(t, o.Out, nn.ModelFile, "precious")
	expectError(t, train.Run(t.Context(), o, toy(o, carryOn)), path+" would be overwritten")
}

func TestAFinishedRunOutlivesItsCheckpoints(t *testing.T) {
	o := train.Options{Out: t.TempDir(), Resume: true}
	finish(t, o)
	metrics := read(t, o.Out, "metrics.jsonl")
	for _, name := range []string{"checkpoint.safetensors", "checkpoint.previous.safetensors"} {
		if err := os.Remove(filepath.Join(o.Out, name)); err != nil {
			t.Fatal(err)
		}
	}
	err := train.Run(t.Context(), o, toy(o, func(int) error { return errors.New("it trained again") }))
	if err != nil || read(t, o.Out, "metrics.jsonl") != metrics {
		t.Errorf("want the run left as it was; %v", err)
	}
}

func TestARunLocksItsFolder(t *testing.T) {
	o := train.Options{Out: t.TempDir(), Resume: true}
	second := func(int) error { return train.Run(t.Context(), o, toy(o, carryOn)) }
	expectError(t, train.Run(t.Context(), o, toy(o, second)), "another run is using this folder")
	finish(t, o)
}
