package inspect

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/search/compose"
)

// An Input is what a model is run on. Whatever the model needs that it leaves
// out is generated from the seed.
type Input struct {
	// Puzzle is for a solver or a tokenizer.
	Puzzle *puzzle.Problem
	// Task is the kind of puzzle to generate, if there is none.
	Task puzzle.Task
	// Text is a prompt for a composer or a reward model. For a packer it is a
	// region and pieces, such as "7x5 1x2:3,2x3:2".
	Text string
	// Figure is a finished tangram for a composer or a reward model.
	Figure *tangram.State
	Seed   uint64
}

func (in Input) rand() *rand.Rand { return rand.New(rand.NewPCG(in.Seed, 0)) }

// ReadInput reads a file that suits the model: a puzzle of the given task, as
// [puzzle.Task.Read] takes it; a tangram's SVG; or a line of text.
func (m *Model) ReadInput(path string, task puzzle.Task) (Input, error) {
	if m.Kind != compose.Tangram && m.Kind != compose.Rect && m.Kind != clip.Kind {
		problem, err := task.Read(path)
		return Input{Puzzle: &problem}, err
	}
	if strings.EqualFold(filepath.Ext(path), ".svg") {
		drawing, err := kilogram.ReadSVG(path)
		if err != nil {
			return Input{}, err
		}
		return Input{Figure: tangram.Snap(drawing.Figure).State}, nil
	}
	lines, err := text.ReadPrompts(path)
	if err != nil {
		return Input{}, err
	}
	if len(lines) > 1 {
		return Input{}, fmt.Errorf("%s: a %s model reads an SVG or one line of text, and this has %d", path, m.Kind, len(lines))
	}
	return Input{Text: lines[0]}, nil
}
