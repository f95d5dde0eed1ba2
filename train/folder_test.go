package train_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

func TestAFolderServesOnlyItsOwnRun(t *testing.T) {
	folder := t.TempDir()
	model, faster := finish(t, train.Options{Out: folder}), toyPreset()
	faster.Adam.Rate = 0.5
	for want, change := range map[string]func(*train.Options, *train.Recipe){
		"already holds a run":                        func(o *train.Options, _ *train.Recipe) { o.Resume = false },
		"no run folder":                              func(o *train.Options, _ *train.Recipe) { o.Out = "" },
		"the seed is 9223372036854775808":            func(o *train.Options, _ *train.Recipe) { o.Seed = 1 << 63 },
		"between checkpoints is -1ns":                func(o *train.Options, _ *train.Recipe) { o.CheckpointEvery = -1 },
		"seed = 0, not seed = 7":                     func(o *train.Options, _ *train.Recipe) { o.Seed = 7 },
		"data = '', not data = '0 files":             func(o *train.Options, _ *train.Recipe) { o.Data = t.TempDir() },
		"precision = 'fp32', not precision = 'bf16'": func(o *train.Options, _ *train.Recipe) { o.Backend = tensor.CPU{Precision: tensor.BF16} },
		"recipe = 'toy', not":                        func(_ *train.Options, r *train.Recipe) { r.Name = "other" },
		"[adam] rate = 0.05, not rate = 0.5":         func(_ *train.Options, r *train.Recipe) { r.Config = faster },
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

func TestResumingNoticesChangedDataButNotMovedData(t *testing.T) {
	dataset := func(files map[string]string) string {
		folder, tree := t.TempDir(), fstest.MapFS{}
		for name, content := range files {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
		if err := os.CopyFS(folder, tree); err != nil {
			t.Fatal(err)
		}
		return folder
	}
	o := train.Options{Data: dataset(map[string]string{"a/b": "12", "c": "3"}), Resume: true}
	o.Out = filepath.Join(o.Data, "run")
	interrupt(t, o, 1)
	interrupt(t, o, 2)
	for _, changed := range []map[string]string{{"a/b": "21", "c": "3"}, {"a/b": "12", "d": "3"}, {"a/b": "12"}, {"a/b": "12", "c": "3", "d": ""}} {
		o.Data = dataset(changed)
		expectError(t, train.Run(t.Context(), o, toy(o, carryOn)), "began with data = '2 files, 3 bytes")
	}
	o.Data = dataset(map[string]string{"a/b": "12", "c": "3", ".DS_Store": "x", "a/Thumbs.db": "y", "other/run.toml": "z"})
	_ = os.Symlink(o.Data, filepath.Join(o.Data, "a", "loop")) // not every system allows links
	finish(t, o)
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
