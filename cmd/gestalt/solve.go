package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/search/solve"
)

type solveCommand struct {
	Files    []string    `arg:"" name:"file" help:"An npz file, a strip of figures, or a folder of pictures: the context, then the candidates."`
	Model    string      `placeholder:"PATH" help:"A model file or run folder (default: the embedded solver)."`
	Task     puzzle.Task `default:"rpm" placeholder:"TASK" help:"The kind of puzzle: rpm (the default; 8 pictures and 8 candidates), analogy (5 and 4), svrt (8 and 2) or odd (3 to 9 figures)."`
	Missing  *int        `placeholder:"N" help:"The position to fill, counting from 0 in reading order (default: the last)."`
	Generate string      `placeholder:"OUT.png" help:"Also draw the missing panel of one FILE, or a figure to replace the odd one."`
	Seed     uint64      `default:"1" help:"Seed of the drawing."`
}

// A solution is one line of output.
type solution struct {
	File   string    `json:"file"`
	Answer int       `json:"answer"`
	Scores []float32 `json:"scores"`
}

func (s solution) String() string {
	return fmt.Sprintf("%s: answer %d (counting from 0), scores %.1f", s.File, s.Answer, s.Scores)
}

func (c *solveCommand) Run(ctx context.Context, f *flags) error {
	if c.Missing != nil && c.Task == puzzle.OddOneOut {
		return errors.New("--missing: an odd-one-out problem has no missing panel")
	}
	backend, err := f.Open()
	if err != nil {
		return err
	}
	estimator, err := solve.Open(c.Model, backend)
	if err != nil {
		return err
	}
	if c.Generate != "" {
		if err := c.draw(estimator); err != nil {
			return err
		}
	}
	var failures []error
	for outcome := range solve.Files(estimator, c.read, c.Files) {
		if outcome.Err != nil {
			failures = append(failures, outcome.Err)
		} else if err := cmp.Or(f.report(solution{outcome.Path, outcome.Answer, outcome.Scores}), ctx.Err()); err != nil {
			return errors.Join(append(failures, err)...)
		}
	}
	return errors.Join(failures...)
}

func (c *solveCommand) read(path string) (puzzle.Problem, error) {
	problem, err := c.Task.Read(path)
	if err != nil || c.Missing == nil {
		return problem, err
	}
	if *c.Missing < 0 || *c.Missing > len(problem.Context) {
		return problem, fmt.Errorf("%s: --missing is %d, want 0 to %d", path, *c.Missing, len(problem.Context))
	}
	problem.Context = slices.Insert(problem.Context, *c.Missing, nil)
	return problem, nil
}

func (c *solveCommand) draw(generator solve.Generator) error {
	// Taken for a switch, as in "--generate a.npz b.npz", the flag would overwrite a puzzle.
	if !strings.EqualFold(filepath.Ext(c.Generate), ".png") {
		return fmt.Errorf("--generate %s: the picture's name must end in .png", c.Generate)
	}
	if len(c.Files) > 1 {
		return fmt.Errorf("--generate draws one picture, but there are %d files", len(c.Files))
	}
	problem, err := c.read(c.Files[0])
	if err != nil {
		return err
	}
	panel, err := solve.Draw(generator, problem, rand.New(rand.NewPCG(c.Seed, 0)))
	if err != nil {
		return fmt.Errorf("%s: %w", c.Files[0], err)
	}
	if !solve.Draws(c.Task) {
		fmt.Fprintf(os.Stderr, "gestalt: %s will show little: no model has learned to draw the pictures of --task %s\n", c.Generate, c.Task)
	}
	return atomicfile.Write(c.Generate, func(w io.Writer) error { return png.Encode(w, panel) })
}
