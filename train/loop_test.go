package train_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
)

// interrupt cancels a run once it has done some steps.
func interrupt(t *testing.T, o train.Options, steps int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := train.Run(ctx, o, toy(o, func(done int) error {
		if done == steps {
			cancel()
		}
		return nil
	}))
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("interrupted after %d steps: %v", steps, err)
	}
}

// expectSameRun finishes a run, and compares it with an undisturbed one.
func expectSameRun(t *testing.T, o train.Options, undisturbed string) {
	t.Helper()
	metrics := func(folder string) string {
		return regexp.MustCompile(`"seconds":[^,]*`).ReplaceAllString(read(t, folder, "metrics.jsonl"), "")
	}
	if finish(t, o) != read(t, undisturbed, nn.ModelFile) {
		t.Error("the models differ")
	}
	if got, want := metrics(o.Out), metrics(undisturbed); got != want || strings.Count(got, "\n") != toySteps+3 {
		t.Errorf("the metrics are\n%swant\n%s", got, want)
	}
}

func TestStoppedRunsResumeToTheSameBytes(t *testing.T) {
	undisturbed := t.TempDir()
	if finish(t, train.Options{Out: undisturbed}) == finish(t, train.Options{Out: t.TempDir(), Seed: 1}) {
		t.Fatal("the seed makes no difference")
	}
	fresh := func() train.Options { return train.Options{Out: t.TempDir(), Resume: true} }

	t.Run("interrupted at every step", func(t *testing.T) {
		o := fresh()
		for steps := 1; steps < toySteps; steps++ {
			interrupt(t, o, steps)
		}
		expectSameRun(t, o, undisturbed)
		expectSameRun(t, o, undisturbed) // resuming a finished run changes nothing
	})
	t.Run("failed", func(t *testing.T) {
		for _, steps := range []int{3, 6, toySteps} {
			o, failure := fresh(), errors.New("failure")
			err := train.Run(t.Context(), o, toy(o, func(done int) error { return map[int]error{steps: failure}[done] }))
			if !errors.Is(err, failure) {
				t.Fatal(err)
			}
			expectSameRun(t, o, undisturbed)
		}
	})
	t.Run("damaged", func(t *testing.T) {
		for _, damage := range []func(string) string{
			func(file string) string { return file[:len(file)/2] },
			func(file string) string { return file[:len(file)-400] + "flip" + file[len(file)-396:] },
		} {
			var progress strings.Builder
			o := fresh()
			o.Progress = &progress
			interrupt(t, o, 3)
			interrupt(t, o, 5)
			write(t, o.Out, "checkpoint.safetensors", damage(read(t, o.Out, "checkpoint.safetensors")))
			expectSameRun(t, o, undisturbed)
			if !strings.Contains(progress.String(), "resuming from the checkpoint before") {
				t.Errorf("no word of the damage in\n%s", &progress)
			}
		}
	})
}

func TestTheOnlyCheckpointDamagedIsAnError(t *testing.T) {
	o := train.Options{Out: t.TempDir(), Resume: true}
	interrupt(t, o, 1)
	path := write(t, o.Out, "checkpoint.safetensors", "")
	expectError(t, train.Run(t.Context(), o, toy(o, carryOn)), path)
}

func TestTimedCheckpointsSpareFinishedSteps(t *testing.T) {
	o := train.Options{Out: t.TempDir(), Resume: true, CheckpointEvery: 1}
	stopAt := func(steps int) (first int) {
		expectError(t, train.Run(t.Context(), o, toy(o, func(done int) error {
			if first == 0 {
				first = done
			}
			return map[int]error{steps: errors.New("failure")}[done]
		})), "stage first, step 4: failure")
		return first
	}
	if fresh, resumed := stopAt(5), stopAt(5); fresh != 1 || resumed == 1 {
		t.Errorf("the runs began at steps %d and %d", fresh, resumed)
	}
}

func TestAStageEndsWithItsBestWeights(t *testing.T) {
	o := train.Options{Out: t.TempDir()}
	var r train.Recipe
	weights := map[int][]float32{}
	r = toy(o, func(done int) error {
		weights[done] = r.Params[0].Value.Floats()
		return nil
	})
	r.Stages = r.Stages[:1]
	if err := train.Run(t.Context(), o, r); err != nil {
		t.Fatal(err)
	}
	if got := r.Params[0].Value.Floats(); !slices.Equal(got, weights[4]) || slices.Equal(got, weights[6]) {
		t.Errorf("the weights are %v, want those of step 4 in %v", got, weights)
	}
}

func TestNaNStopsTheRunAndWritesNoModel(t *testing.T) {
	o := train.Options{Out: t.TempDir()}
	r := toy(o, carryOn)
	o.Device().Fill(r.Extra[0].Value, float32(math.NaN()))
	if err := train.Run(t.Context(), o, r); !errors.Is(err, train.ErrNotFinite) {
		t.Errorf("got error %v", err)
	}
	if _, err := os.Stat(filepath.Join(o.Out, nn.ModelFile)); err == nil {
		t.Error("a model was written")
	}
}
