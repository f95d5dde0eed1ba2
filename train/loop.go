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

	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/internal/memory"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train/runs"
)

// recordsPerStage is about how many lines of training metrics a stage logs.
const recordsPerStage = 200

type loop struct {
	Options
	Recipe
	position

	began   time.Time // as if the run had never paused
	metrics *metricsLog
	best    []*tensor.Tensor
	sound   string // the path of the newest checkpoint that is known to be good
}

// Run trains a recipe in the folder o.Out, and writes the model there.
//
// If ctx is cancelled, Run saves a checkpoint and returns ctx's error. After
// that or any other stop, o.Resume continues to the very same weights.
//
// A NaN or an infinity stops the run with [ErrNotFinite], in an error that names
// the first layer at fault. It never reaches a checkpoint or the model.
//
// A step that does not fit in memory stops the run with an error.
//
// Every rank of o.Team must call Run. If one fails, the caller must end the others.
func Run(ctx context.Context, o Options, r Recipe) (err error) {
	if o.Team == nil {
		o.Team = alone{}
	}
	if o.Progress == nil || !o.leads() {
		o.Progress = io.Discard
	}
	r.requireSavedWeights()
	r.Stages = slices.Clone(r.Stages) // runStages empties it
	c, err := newCharter(o, r)
	if err != nil {
		return err
	}
	l := &loop{Options: o, Recipe: r, position: position{Logged: means{}}}
	if err := l.requireSame("the ranks were started differently", c.String()+o.Device().Name()); err != nil {
		return err
	}
	if !o.leads() {
		return l.follow(ctx)
	}
	release, err := claim(o, c)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	return l.lead(ctx)
}

// lead is the part of a lone process, or of rank 0: it has the run folder.
func (l *loop) lead(ctx context.Context) (err error) {
	if err := l.resume(); err != nil {
		return err
	}
	// A model with no checkpoint is a finished run that was tidied up, not one to begin again.
	if _, err := os.Stat(filepath.Join(l.Out, nn.ModelFile)); err == nil && l.sound == "" {
		fmt.Fprintf(l.Progress, "%s: the run has already finished\n", l.Out)
		l.dismiss()
		return nil
	}
	l.began = time.Now().Add(-time.Duration(l.Seconds * float64(time.Second)))
	if l.metrics, err = openMetrics(l.Out, l.MetricsSize, l.began); err != nil {
		return err
	}
	fmt.Fprintf(l.Progress, "%s: %d parameters on %s\n", l.Name, l.Params.Count(), l.hardware())
	if l.sound == "" {
		err = l.writeCheckpoint()
	}
	if err == nil {
		err = l.brief()
	}
	if err == nil {
		err = l.runStages(ctx)
	}
	if errors.Is(err, ErrNotFinite) && l.sound != "" {
		err = fmt.Errorf("%w\nthe last good checkpoint is %s", err, l.sound)
	}
	// The model comes last, so that it marks a folder as complete.
	if err := cmp.Or(err, l.metrics.close()); err != nil {
		return err
	}
	return l.writeModel()
}

func (l *loop) runStages(ctx context.Context) error {
	for l.Stage < len(l.Stages) {
		clear(l.Stages[:l.Stage]) // frees their optimisers, and all else that only they use
		if stage := l.Stages[l.Stage]; stage.Steps > 0 {
			if err := l.runStage(ctx, stage); err != nil {
				return fmt.Errorf("stage %s, step %d: %w", stage.Name, l.Step, err)
			}
		}
		l.Stage, l.Step, l.Best = l.Stage+1, 0, nil
		if err := l.save(); err != nil {
			return err
		}
	}
	return nil
}

func (l *loop) seconds() float64 { return time.Since(l.began).Round(time.Millisecond).Seconds() }

func (l *loop) record(stage Stage, split string, m Metrics) error {
	if !l.leads() {
		return nil
	}
	return l.metrics.add(runs.Record{Stage: stage.Name, Step: l.Step, Split: split, Seconds: l.seconds(), Metrics: m})
}

func (l *loop) runStage(ctx context.Context, stage Stage) (err error) {
	defer memory.Recover(&err)
	if stage.Start != nil {
		if err := stage.Start(ctx); err != nil {
			return err
		}
	}
	meter := newMeter(l.Progress, stage.Name, l.Step, stage.Steps)
	defer meter.clear()
	step := l.newStep(ctx, stage)
	var latest Metrics
	for saved := time.Now(); l.Step < stage.Steps; {
		if step.OnAnyRank(ctx.Err() != nil || l.CheckpointEvery > 0 && time.Since(saved) >= l.CheckpointEvery) {
			if err := cmp.Or(l.save(), ctx.Err()); err != nil {
				return err
			}
			saved = time.Now()
		}

		if err := l.takeStep(stage, step); errors.Is(err, ErrNotFinite) {
			return l.findFault(stage, step, err)
		} else if err != nil {
			return err
		}
		l.Step++

		due := func(every int) bool { return l.Step == stage.Steps || every > 0 && l.Step%every == 0 }
		if due(stage.Steps/recordsPerStage + 1) {
			latest = step.means.take()
			if err := l.record(stage, runs.Train, latest); err != nil {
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
		for i, p := range l.weights() {
			l.Device().Copy(p.Value, l.best[i])
		}
	}
	if stage.Finish != nil && l.leads() {
		return stage.Finish(step.Context, l.Out)
	}
	return nil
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
