package train_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train"
	"github.com/gestalt/gestalt/train/runs"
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
	finish(t, o)
	expectSameFolder(t, o.Out, undisturbed)
}

func expectSameFolder(t *testing.T, folder, undisturbed string) {
	t.Helper()
	for _, name := range []string{nn.ModelFile, runs.CurvesFile} {
		if read(t, folder, name) != read(t, undisturbed, name) {
			t.Errorf("%s differs", name)
		}
	}
	metrics := func(folder string) string {
		return regexp.MustCompile(`"seconds":[^,]*`).ReplaceAllString(read(t, folder, runs.MetricsFile), "")
	}
	if got, want := metrics(folder), metrics(undisturbed); got != want || strings.Count(got, "\n") != toySteps+3 {
		t.Errorf("the metrics are\n%swant\n%s", got, want)
	}
	if got, want := events(t, folder), events(t, undisturbed); !slices.Equal(got, want) || len(got) != 2+toySteps+3 {
		t.Errorf("the events are\n%q, want\n%q", got, want)
	}
}

// events returns each event in a folder's TensorBoard files, without its time.
func events(t *testing.T, folder string) (all []string) {
	const header, time, checksum = 12, 9, 4
	names, _ := fs.Glob(os.DirFS(folder), "*tfevents*")
	for _, name := range names {
		for rest := read(t, folder, name); rest != ""; {
			end := header + binary.LittleEndian.Uint64([]byte(rest[:8]))
			all, rest = append(all, rest[header+time:end]), rest[end+checksum:]
		}
	}
	return all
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
	t.Run("half a line of metrics", func(t *testing.T) {
		o := fresh()
		interrupt(t, o, 3)
		write(t, o.Out, runs.MetricsFile, read(t, o.Out, runs.MetricsFile)+`{"stage":"fi`)
		expectSameRun(t, o, undisturbed)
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

func TestBothCheckpointsDamagedIsAnError(t *testing.T) {
	o := train.Options{Out: t.TempDir(), Resume: true}
	interrupt(t, o, 1)
	write(t, o.Out, "checkpoint.previous.safetensors", "")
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
