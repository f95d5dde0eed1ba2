package reasoning

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/internal/testenv"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

const (
	quickSolver     = "[solver]\nsteps = 6\nbatch = 3\nvalidate_every = 2\nvalidation = 3\n"
	quickUnlabelled = "validate_every = 2\nvalidation = 3\n[solver]\nsteps = 6\nbatch = 3\n[drawing]\nsteps = 2\n"
	quickLabelled   = quickUnlabelled + "[perception]\nsteps = 2\n[rules]\nsteps = 2\n"
	quickTokenizer  = "[tokenizer]\nsteps = 6\nbatch = 3\nvalidate_every = 2\nvalidation = 3\n"
)

func quick(t *testing.T, method, config string) train.Options {
	o := train.Options{Preset: "tiny", Method: method, Seed: 1, Out: t.TempDir(), ConfigFile: filepath.Join(t.TempDir(), "quick.toml")}
	if err := os.WriteFile(o.ConfigFile, []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	return o
}

func content(t *testing.T, o train.Options, name string) []byte {
	data, err := os.ReadFile(filepath.Join(o.Out, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// interrupter cancels a run when it first reports a validation.
type interrupter context.CancelFunc

func (cancel interrupter) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte("validation")) {
		cancel()
	}
	return len(text), nil
}

func TestRecipesResumeToTheSameWeights(t *testing.T) {
	for _, c := range []struct {
		recipe         func(context.Context, train.Options) error
		method, config string
		pictures       []string
	}{
		{UCGS, Contrastive, quickLabelled, []string{"answers.png"}},
		{UCGS, NoAttributes, quickUnlabelled, []string{"answers.png"}},
		{UCGS, Likelihood, quickSolver + quickTokenizer, []string{"reconstructions.png", "answers.png"}},
		{UCGS, "anp-slots", quickSolver + quickTokenizer, []string{"reconstructions.png", "answers.png"}},
		{VQVAE, "reconstruction", quickTokenizer, []string{"reconstructions.png"}},
	} {
		t.Run(c.method, func(t *testing.T) {
			whole, broken := quick(t, c.method, c.config), quick(t, c.method, c.config)
			if err := c.recipe(t.Context(), whole); err != nil {
				t.Fatal(err)
			}
			runs := 0
			for err := context.Canceled; err != nil; runs++ {
				ctx, cancel := context.WithCancel(t.Context())
				broken.Resume, broken.Progress = true, interrupter(cancel)
				if err = c.recipe(ctx, broken); err != nil && !errors.Is(err, context.Canceled) {
					t.Fatal(err)
				}
			}
			if runs < 3 || !bytes.Equal(content(t, whole, nn.ModelFile), content(t, broken, nn.ModelFile)) {
				t.Errorf("want the same model after at least three runs; there were %d", runs)
			}
			for _, name := range c.pictures {
				if _, err := png.Decode(bytes.NewReader(content(t, whole, name))); err != nil {
					t.Error(name, err)
				}
			}
			if estimator, err := solve.Open(whole.Out, tensor.CPU{}); (err != nil) != (c.method == "reconstruction") {
				t.Errorf("opened a %T: %v", estimator, err)
			}
		})
	}
}

func TestBatchesIgnoreTheNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	draw := func(threads, step int) []float32 {
		runtime.GOMAXPROCS(threads)
		var o train.Options
		d, _ := openData(o, 32)
		b, _ := newBatch(o.Rand("test", step), d.portions(problemMix, 9), false)
		return d.ink(autograd.NewTape(o.Device(), autograd.Infer), b.panels).Floats()
	}
	if one := draw(1, 0); !slices.Equal(one, draw(3, 0)) || slices.Equal(one, draw(1, 1)) {
		t.Error("want one batch for each step")
	}
}

func TestExamplesPutTheAnswerAfterTheContext(t *testing.T) {
	got := example(train.Options{}.Rand("test", 0), []string{"a", "b"}, []string{"x", "y", "c", "z"}, 2)
	if slices.Sort(got[3:]); strings.Join(got, "") != "abcxyz" {
		t.Error(got)
	}
}

func TestFilesAreUsedByTheirSplit(t *testing.T) {
	var good bytes.Buffer
	problem, _ := eval.GeneratedMatrices("", raven.IRAVEN, 1, 1).Load(0)
	if err := problem.WriteNPZ(&good); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ good, damaged, want string }{
		{"0_train.npz", "1_test.npz", "<nil>"},
		{"0_train.npz", "1_val.npz", "1_val.npz: not an npz file"},
		{"0_val.npz", "1.npz", "1.npz: not an npz file"},
		{"0_val.npz", "1_test.npz", "none is left to train on"},
	} {
		o := quick(t, "", quickUnlabelled)
		o.Data = t.TempDir()
		if err := errors.Join(os.WriteFile(filepath.Join(o.Data, c.good), good.Bytes(), 0o666), os.WriteFile(filepath.Join(o.Data, c.damaged), nil, 0o666)); err != nil {
			t.Fatal(err)
		}
		if err := UCGS(t.Context(), o); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("with %s damaged, got %v, want %s", c.damaged, err, c.want)
		}
	}
}

func TestOfficialFilesTrainWithoutAttributes(t *testing.T) {
	o := quick(t, "", quickUnlabelled)
	o.Data = testenv.Data(t, "avr/iraven")
	if err := UCGS(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	if run := content(t, o, "run.toml"); !bytes.Contains(run, []byte(NoAttributes)) {
		t.Errorf("the run is recorded as\n%s", run)
	}
}

func TestPresetsAreValid(t *testing.T) {
	for _, name := range []string{"tiny", "default", "paper"} {
		if err := errors.Join(contrastivePresets[name].Validate(), unlabelledPresets[name].Validate(), likelihoodPresets[name].Validate(), vqvaePresets[name].Validate()); err != nil {
			t.Error(name, err)
		}
	}
}

func TestThePaperPresetIsTheLikelihoodMethod(t *testing.T) {
	o := quick(t, "", "targets = 10")
	o.Preset = "paper"
	if err := UCGS(t.Context(), o); !strings.HasSuffix(fmt.Sprint(err), "targets is 10, want 1 to 9") {
		t.Errorf("got %v", err)
	}
}

func TestBadDataFailsBeforeTheRunStarts(t *testing.T) {
	o := quick(t, NoAttributes, quickUnlabelled)
	o.Data = t.TempDir()
	if err := os.WriteFile(filepath.Join(o.Data, "0.npz"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	err := UCGS(t.Context(), o)
	if left, _ := os.ReadDir(o.Out); len(left) > 0 || !strings.Contains(fmt.Sprint(err), "0.npz: not an npz file") {
		t.Errorf("got %v, and the run folder holds %v", err, left)
	}
}
