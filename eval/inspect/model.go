// Package inspect shows what happens inside a model.
//
// [Open] loads any model, and [Model.Trace] runs it forward and backward on an
// input. The [Trace] is a tree of layers, each with its size, its speed, and
// copies of its weights, output, gradient and attention map. [Record] does the
// same for a network of your own. Both see only what any [autograd.Hook] can.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

// Embedded names the models that are built into the program.
var Embedded = []string{"solver", "composer", "packer"}

// A Model is any of Gestalt's models. Many goroutines may trace one at once.
type Model struct {
	Name   string // as given to [Open]
	Kind   string // from its file
	Params nn.Params

	backend tensor.Backend
	prepare preparer
}

// A preparer checks an input, and fills in what it leaves out.
type preparer func(context.Context, Input) (pass, error)

// A pass is one run of a model, which ends in the number whose gradient is shown.
type pass struct {
	input, objective string
	forward          func(*autograd.Tape) *autograd.Var
}

// lead is how far one of some scores stands above their mean. Unlike a loss, it
// still has a gradient to show when the model is sure.
func lead(scores *autograd.Var, chosen int) *autograd.Var {
	return scores.Narrow(0, chosen, 1).Sub(scores.Mean())
}

// Open loads one of the [Embedded] models, a model file, a checkpoint, or a run
// folder: its model if it has finished, and otherwise its newest checkpoint.
func Open(name string, b tensor.Backend) (*Model, error) {
	archive, err := read(name)
	if err != nil {
		return nil, err
	}
	m := &Model{Name: name, backend: b}
	if m.Kind, err = archive.Kind(); err != nil {
		return nil, err
	}
	load := loadSolver
	switch m.Kind {
	case compose.Tangram, compose.Rect:
		load = loadComposer
	case clip.Kind:
		load = loadReward
	case vqvae.Kind:
		load = loadTokenizer
	}
	if m.prepare, m.Params, err = load(archive, b, m.Kind); err != nil {
		return nil, err
	}
	return m, nil
}

func read(name string) (*nn.Archive, error) {
	switch name {
	case "solver":
		return pretrained.Solver()
	case "composer":
		return pretrained.Tangram("")
	case "packer":
		return pretrained.Rect("")
	}
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file or folder; the embedded models are %s", name, strings.Join(Embedded, ", "))
	}
	archive, err := nn.ReadModel(name)
	if errors.Is(err, fs.ErrNotExist) {
		archive, err = nn.ReadArchive(filepath.Join(name, nn.CheckpointFile))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: holds neither %s nor %s", name, nn.ModelFile, nn.CheckpointFile)
	}
	return archive, err
}

// Trace runs the model on an input. It fails if the input is for another kind of model.
func (m *Model) Trace(ctx context.Context, in Input) (*Trace, error) {
	p, err := m.prepare(ctx, in)
	if err != nil {
		return nil, err
	}
	trace := Record(m.backend, m.Params, p.forward)
	trace.Input, trace.Objective = p.input, p.objective
	return trace, nil
}
