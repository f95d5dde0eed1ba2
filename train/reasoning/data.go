package reasoning

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/train"
)

// An example is a solved matrix in reading order, and then some wrong answers.
const (
	matrixPanels  = puzzle.MatrixContext + 1
	wrongAnswers  = 3
	examplePanels = matrixPanels + wrongAnswers
)

// data supplies a run's examples, from the generator or from files.
type data struct {
	side           int
	painter        *raven.Painter // nil when there are files
	files          eval.Matrices
	heldOut        []puzzle.File
	validationSeed uint64

	// The latest batch. Files leave its symbols blank.
	pixels  []float32
	symbols []raven.Panel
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
	var training []puzzle.File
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

// draw returns count panels, from the first-th, of each of a batch of random
// examples: [batch·count, side, side, 1]. Each example has its own random stream,
// so the batch does not depend on the number of threads.
func (d *data) draw(s *train.Step, batch, first, count int) (*autograd.Var, error) {
	area, seed, failures := d.side*d.side, s.Rand.Uint64(), make([]error, batch)
	d.pixels, d.symbols = resize(d.pixels, batch*count*area), resize(d.symbols, batch*count)
	kernels.Parallel(batch, func(i int) {
		rng, pixels := rand.New(rand.NewPCG(seed, uint64(i))), d.pixels[i*count*area:][:count*area]
		if d.painter != nil {
			d.generate(rng, pixels, d.symbols[i*count:][:count], first)
		} else {
			failures[i] = d.read(rng, pixels, first)
		}
	})
	return s.Tape.Input(d.pixels, batch*count, d.side, d.side, 1), cmp.Or(failures...)
}

func (d *data) generate(rng *rand.Rand, pixels []float32, symbols []raven.Panel, first int) {
	p := raven.Generate(rng, raven.Config(rng.IntN(int(raven.NumConfigs))), raven.Contrastive)
	copy(symbols, example(rng, p.Context[:], p.Candidates, p.Answer)[first:])
	for i, area := 0, d.side*d.side; i < len(symbols); i++ {
		d.painter.Ink(pixels[i*area:][:area], symbols[i])
	}
}

func (d *data) read(rng *rand.Rand, pixels []float32, first int) error {
	p, err := d.files.Load(rng.IntN(len(d.files.Files)))
	if err != nil {
		return err
	}
	panels := example(rng, p.Context, p.Candidates, p.Answer)[first:]
	for ink := range slices.Chunk(pixels, d.side*d.side) {
		puzzle.Ink(ink, d.side, panels[0])
		panels = panels[1:]
	}
	return nil
}

// example lists the context, the answer, and the wrong candidates in random order.
func example[Panel comparable](rng *rand.Rand, context, candidates []Panel, answer int) []Panel {
	panels := append(slices.Clip(context), candidates[answer])
	for _, i := range rng.Perm(len(candidates)) {
		if i != answer {
			panels = append(panels, candidates[i])
		}
	}
	return panels
}

func resize[T float32 | raven.Panel](buffer []T, length int) []T {
	return slices.Grow(buffer[:0], length)[:length]
}
