package reasoning

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/train"
)

const matrixPanels = puzzle.MatrixContext + 1

// data supplies a run's examples, from the generator or from files.
type data struct {
	side           int
	painter        *raven.Painter // nil when there are files
	files          eval.Matrices
	heldOut        []puzzle.File
	validationSeed uint64

	pixels []float32 // of the latest batch
}

func openData(o train.Options, side int) (*data, error) {
	d := &data{side: side, validationSeed: o.Rand("validation", 0).Uint64()}
	if o.Data == "" {
		d.painter = raven.NewPainter(side)
		return d, nil
	}
	files, err := puzzle.List(o.Data)
	if err != nil {
		return nil, err
	}
	training := files[:0] // in place: PGM has 1.4 million
	for _, file := range files {
		switch file.Split {
		case puzzle.Train, puzzle.NoSplit:
			training = append(training, file)
		case puzzle.Validation:
			d.heldOut = append(d.heldOut, file)
		}
	}
	if len(training) == 0 {
		return nil, fmt.Errorf("%s: all %d npz files are named for validation or testing; none is left to train on", o.Data, len(files))
	}
	d.files = eval.StoredMatrices("training", training)
	// Shuffled, so that the first few come from every configuration.
	o.Rand("validation", 1).Shuffle(len(d.heldOut), func(i, j int) { d.heldOut[i], d.heldOut[j] = d.heldOut[j], d.heldOut[i] })
	// Files of the wrong kind should fail now, not once the run has claimed its folder or spent an hour.
	for _, set := range []eval.Matrices{d.files, d.validation(1)} {
		if _, err := set.Load(0); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// validation returns up to count problems of the validation split. If there is
// none, it returns generated problems with I-RAVEN's candidates.
func (d *data) validation(count int) eval.Matrices {
	if len(d.heldOut) == 0 {
		return eval.GeneratedMatrices("validation", raven.IRAVEN, count, d.validationSeed)
	}
	return eval.StoredMatrices("validation", d.heldOut[:min(count, len(d.heldOut))])
}

// example lists the context, the answer, and the wrong candidates in random order.
func example[Panel any](rng *rand.Rand, context, candidates []Panel, answer int) []Panel {
	panels := append(slices.Clip(context), candidates[answer])
	for _, i := range rng.Perm(len(candidates)) {
		if i != answer {
			panels = append(panels, candidates[i])
		}
	}
	return panels
}
