package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/search/solve"
)

type solveCommand struct {
	Files    []string `arg:"" name:"file" help:"An npz file, or a folder of 16 pictures: eight of context, then eight candidates."`
	Model    string   `placeholder:"PATH" help:"A model file or run folder (default: the embedded solver)."`
	Task     string   `enum:"rpm,odd,analogy,svrt" default:"rpm" help:"The kind of puzzle. Only rpm, a Raven's matrix, is supported."`
	Generate string   `placeholder:"OUT.png" help:"Also draw the missing panel of one FILE. Needs a model trained with --method likelihood."`
	Seed     uint64   `default:"1" help:"Seed of the drawing."`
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
	if c.Task != "rpm" {
		return fmt.Errorf("--task %s is not supported: this program solves only Raven's matrices (--task rpm)", c.Task)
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
	for i, outcome := range solve.Files(estimator, puzzle.RPM, c.Files) {
		if outcome.Err != nil {
			failures = append(failures, outcome.Err)
		} else if err := cmp.Or(f.report(solution{c.Files[i], outcome.Answer, outcome.Scores}), ctx.Err()); err != nil {
			return errors.Join(append(failures, err)...)
		}
	}
	return errors.Join(failures...)
}

func (c *solveCommand) draw(estimator solve.Estimator) error {
	// Taken for a switch, as in "--generate a.npz b.npz", the flag would overwrite a puzzle.
	if !strings.EqualFold(filepath.Ext(c.Generate), ".png") {
		return fmt.Errorf("--generate %s: the picture's name must end in .png", c.Generate)
	}
	generator, ok := estimator.(solve.Generator)
	if !ok {
		return fmt.Errorf("--generate: %s only chooses among candidates; give --model one from \"train ucgs --method likelihood\"",
			cmp.Or(c.Model, "the embedded solver"))
	}
	if len(c.Files) > 1 {
		return fmt.Errorf("--generate draws one picture, but there are %d files", len(c.Files))
	}
	problem, err := puzzle.Read(c.Files[0])
	if err != nil {
		return err
	}
	panel, err := generator.Generate(solve.LastPanel(problem), rand.New(rand.NewPCG(c.Seed, 0)))
	if err != nil {
		return fmt.Errorf("%s: %w", c.Files[0], err)
	}
	return atomicfile.Write(c.Generate, func(w io.Writer) error { return png.Encode(w, panel) })
}
