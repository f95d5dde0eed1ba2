package eval

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
)

// The groups of the figures of [Reasoning], in the order in which they are printed.
const (
	matricesGroup = "Matrices"
	derivedGroup  = "Other tasks, derived from " // and a dataset's name
	othersGroup   = "Other tasks, with other pictures"
	pixelsGroup   = "The candidate nearest to one generated answer, in pixels"
	featuresGroup = "The candidate nearest to one generated answer, by the model's own encoder"
	blankedGroup  = "Context blanked"
	testGroup     = "Files of the test split alone"
)

// Reasoning measures the solver at a path, or the embedded one if the path is
// empty, on each dataset that [FindDatasets] finds in data, on the sets derived
// from those of the RAVEN family, and on our imitations of PGM and VAP. With no
// data it uses generated problems, and their figures' names say so.
//
// It also gives the accuracy with the context blanked, which is chance unless the
// candidates give the answer away, and that of generated answers. A figure that
// the model cannot produce is left out. Progress gets a line after each measurement.
func Reasoning(ctx context.Context, b tensor.Backend, model, data string, progress io.Writer) ([]Figure, error) {
	estimator, err := solve.Open(model, b)
	if err != nil {
		return nil, err
	}
	datasets := standIns()
	if data != "" {
		if datasets, err = FindDatasets(data); err != nil {
			return nil, err
		}
	}
	return measureDatasets(ctx, estimator, append(datasets, imitations()...), progress)
}

// A trial is one column of the table.
type trial struct {
	group     string
	set       Set
	task      puzzle.Task
	estimator solve.Estimator
	headline  bool // whether its configurations and test split have figures too
}

func planTrials(estimator solve.Estimator, datasets []Dataset) []trial {
	var matrices, derived, others, drawn, blanked []trial
	generator, draws := estimator.(solve.Generator)
	for _, d := range datasets {
		if d.Task == puzzle.RPM {
			matrices = append(matrices, trial{matricesGroup, d.Set, d.Task, estimator, true})
		} else {
			others = append(others, trial{othersGroup, d.Set, d.Task, estimator, true})
		}
		if d.Task != puzzle.OddOneOut {
			blanked = append(blanked, trial{blankedGroup, d.blanked(), d.Task, estimator, false})
		}
		if !d.Raven {
			continue
		}
		for derivation := range puzzle.NumDerivations {
			derived = append(derived, trial{derivedGroup + d.Name, d.Derive(derivation), derivation.Task(), estimator, false})
		}
		nearest := func(group, name string, ruler solve.Ruler) {
			drawn = append(drawn, trial{group, Set{d.Name + name, d.Entries}, d.Task, solve.ByDrawing{Generator: generator, Ruler: ruler}, false})
		}
		if draws {
			nearest(pixelsGroup, ", nearest in pixels", solve.InPixels)
		}
		if measurer, measures := estimator.(solve.Measurer); draws && measures {
			nearest(featuresGroup, ", nearest by encoder", measurer.Distances)
		}
	}
	return slices.Concat(matrices, derived, others, drawn, blanked)
}

func measureDatasets(ctx context.Context, estimator solve.Estimator, datasets []Dataset, progress io.Writer) ([]Figure, error) {
	var totals, splits, details []Figure
	trials := planTrials(estimator, datasets)
	for i, t := range trials {
		figures, err := t.set.Accuracy(ctx, t.estimator)
		if errors.Is(err, solve.ErrUnsupported) {
			continue
		} else if err != nil {
			return nil, err
		}
		fmt.Fprintf(progress, "measured %d/%d: %s\n", i+1, len(trials), t.set.Name)
		for i, f := range figures {
			f.Group, f.NotZeroShot = t.group, t.task != puzzle.RPM && slices.Contains(solve.TrainedOn(estimator), t.task)
			switch {
			case i == 0:
				totals = append(totals, f)
			case !t.headline:
			case f.Name == t.set.Name+", "+testSplit:
				f.Group = testGroup
				splits = append(splits, f)
			default:
				f.Group, f.Detail = t.set.Name+" by configuration", true
				details = append(details, f)
			}
		}
	}
	return slices.Concat(totals, splits, details), nil
}
