package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// recordsPerStage is about how many lines of training metrics a stage logs.
const recordsPerStage = 200

type loop struct {
	Options
	Recipe
	position

	began         time.Time // as if the run had never paused
	metrics       metricsLog
	best          []*tensor.Tensor
	latestIsSound bool // whether the newest checkpoint is worth keeping as the previous one
}

// Run trains a recipe in the folder o.Out, and writes the model there.
//
// If ctx is cancelled, Run saves a checkpoint and returns ctx's error. After
// that or any other stop, o.Resume continues to the very same weights.
func Run(ctx context.Context, o Options, r Recipe) (err error) {
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	r.requireSavedWeights()
	release, err := claim(o, r)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()

	l := &loop{Options: o, Recipe: r, position: position{Logged: means{}}}
	if err := l.resume(); err != nil {
		return err
	}
	// A model with no checkpoint is a finished run that was tidied up, not one to begin again.
	if _, err := os.Stat(filepath.Join(o.Out, nn.ModelFile)); err == nil && l.Stage == 0 && l.Step == 0 {
		fmt.Fprintf(o.Progress, "%s: the run has already finished\n", o.Out)
		return nil
	}
	if l.metrics, err = openMetrics(filepath.Join(o.Out, metricsFile), l.MetricsSize); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.metrics.Close()) }()
	l.began = time.Now().Add(-time.Duration(l.Seconds * float64(time.Second)))

	fmt.Fprintf(o.Progress, "%s: %d parameters on %s\n", r.Name, r.Params.Count(), o.Device().Name())
	for l.Stage < len(r.Stages) {
		if stage := r.Stages[l.Stage]; stage.Steps > 0 {
			if err := l.runStage(ctx, stage); err != nil {
				return fmt.Errorf("stage %s, step %d: %w", stage.Name, l.Step, err)
			}
		}
		l.Stage, l.Step, l.Best = l.Stage+1, 0, nil
		if err := l.save(); err != nil {
			return err
		}
	}
	return l.writeModel()
}

func (l *loop) seconds() float64 { return time.Since(l.began).Round(time.Millisecond).Seconds() }

func (l *loop) runStage(ctx context.Context, stage Stage) error {
	if stage.Start != nil {
		if err := stage.Start(ctx); err != nil {
			return err
		}
	}
	meter := newMeter(l.Progress, stage.Name, l.Step, stage.Steps)
	defer meter.clear()
	step := &Step{Context: context.WithoutCancel(ctx), Tape: autograd.NewTape(l.Device(), autograd.Train), steps: stage.Steps, means: l.Logged}
	var latest Metrics
	for saved := time.Now(); l.Step < stage.Steps; {
		if ctx.Err() != nil || l.CheckpointEvery > 0 && time.Since(saved) >= l.CheckpointEvery {
			if err := cmp.Or(l.save(), ctx.Err()); err != nil {
				return err
			}
			saved = time.Now()
		}

		step.Index, step.Rand = l.Step, l.Rand("stage "+stage.Name, l.Step)
		step.Tape.Reset()
		step.Tape.Rand = step.Rand
		if err := stage.Step(step); err != nil {
			return err
		}
		l.Step++

		due := func(every int) bool { return l.Step == stage.Steps || every > 0 && l.Step%every == 0 }
		if due(stage.Steps/recordsPerStage + 1) {
			latest = step.means.take()
			if err := l.metrics.add(Record{stage.Name, l.Step, "train", l.seconds(), latest}); err != nil {
				return err
			}
		}
		if stage.Validate != nil && due(stage.ValidateEvery) {
			if err := l.validate(step.Context, stage, meter); err != nil {
				return err
			}
		}
		meter.show(l.Step, latest)
	}
	meter.say(fmt.Sprintf("%s: done in %v  %v", stage.Name, time.Since(meter.began).Round(time.Second/10), latest))

	if l.Best != nil {
		for i, p := range slices.Concat(l.Params, l.Extra) {
			l.Device().Copy(p.Value, l.best[i])
		}
	}
	if stage.Finish != nil {
		return stage.Finish(step.Context, l.Out)
	}
	return nil
}

func (l *loop) validate(ctx context.Context, stage Stage, meter *meter) error {
	metrics, err := stage.Validate(ctx)
	if err != nil {
		return err
	}
	meter.say(fmt.Sprintf("%s %d/%d validation: %v", stage.Name, l.Step, stage.Steps, metrics))
	if stage.KeepBest != "" {
		score, ok := metrics[stage.KeepBest]
		if !ok {
			panic("train: validation did not measure " + stage.KeepBest)
		}
		if l.Best == nil || score >= *l.Best {
			l.Best = &score
			for i, p := range slices.Concat(l.Params, l.Extra) {
				l.Device().Copy(l.bestWeights()[i], p.Value)
			}
		}
	}
	return l.metrics.add(Record{stage.Name, l.Step, "validation", l.seconds(), metrics})
}

// bestWeights returns room for a copy of Params and Extra.
func (l *loop) bestWeights() []*tensor.Tensor {
	if l.best == nil {
		for _, p := range slices.Concat(l.Params, l.Extra) {
			l.best = append(l.best, tensor.New(l.Device(), tensor.Float32, p.Value.Shape()...))
		}
	}
	return l.best
}

func (l *loop) writeModel() error {
	model, err := nn.NewModelArchive(l.Kind, l.Model, l.Params)
	if err != nil {
		return err
	}
	path := filepath.Join(l.Out, nn.ModelFile)
	if err := atomicfile.Write(path, model.Write); err != nil {
		return err
	}
	fmt.Fprintf(l.Progress, "wrote %s after %v\n", path, time.Since(l.began).Round(time.Second/10))
	return nil
}
