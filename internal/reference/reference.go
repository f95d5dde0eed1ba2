// Package reference checks Gestalt against results that PyTorch has stored, so
// that the tests need no Python.
//
// Each script in the python folder writes to the testdata folder of the package
// that it checks. With torch, numpy and safetensors installed, regenerate one with
//
//	python internal/reference/python/ops.py
//
// To check a model, build a tiny one from PyTorch's layers and pass it to
// reference.replay, as optimizer.py does. Then, in an external test package:
//
//	file := reference.Open(t, "tiny")
//	var model *Model
//	params := file.Restore(func(s nn.Scope) { model = New(s, config) })
//	file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
//		return nn.CrossEntropy(model.Forward(file.Input(tape, "images")), file.Ints("labels"))
//	})
package reference

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

// valuePrefix sets inputs and results apart from weights.
const valuePrefix = "value/"

// A File holds a model's weights, and named values: its inputs and results.
// Its methods fail the test that opened it.
type File struct {
	t       testing.TB
	archive *nn.Archive
}

// Open reads testdata/NAME.safetensors.
func Open(t testing.TB, name string) *File {
	t.Helper()
	archive, err := nn.ReadArchive(filepath.Join("testdata", name+".safetensors"))
	if err != nil {
		t.Fatal(err)
	}
	return &File{t, archive}
}

// Restore builds a model from the stored weights, and requires it to use them all.
func (f *File) Restore(build func(nn.Scope)) nn.Params {
	f.t.Helper()
	params, err := f.archive.Restore(tensor.CPU{}, build)
	if err != nil {
		f.t.Fatal(err)
	}
	for _, name := range f.archive.Names() {
		if !strings.HasPrefix(name, valuePrefix) && !slices.ContainsFunc(params, func(p *nn.Param) bool { return p.Name == name }) {
			f.t.Errorf("the model has no weight %s", name)
		}
	}
	return params
}

// Tensor returns a copy of a stored value.
func (f *File) Tensor(name string) *tensor.Tensor {
	f.t.Helper()
	x := tensor.New(tensor.CPU{}, tensor.Float32, f.archive.Shape(valuePrefix+name)...)
	if err := f.archive.Get(valuePrefix+name, x); err != nil {
		f.t.Fatal(err)
	}
	return x
}

// Input puts a stored value on a tape, as a constant.
func (f *File) Input(tape *autograd.Tape, name string) *autograd.Var {
	f.t.Helper()
	return tape.Const(f.Tensor(name))
}

// Ints returns stored integers in row-major order.
func (f *File) Ints(name string) (values []int) {
	f.t.Helper()
	for _, v := range f.Tensor(name).Floats() {
		values = append(values, int(v))
	}
	return values
}

// Indices puts stored integers on a tape.
func (f *File) Indices(tape *autograd.Tape, name string) *tensor.Tensor {
	f.t.Helper()
	return tape.Indices(f.Ints(name), f.archive.Shape(valuePrefix+name)...)
}

// Expect requires got to be [Close] to a stored value.
func (f *File) Expect(name string, got *tensor.Tensor) {
	f.t.Helper()
	Close(f.t, name, got, f.Tensor(name), Tolerance)
}

// Replay takes the AdamW steps that reference.replay took, and requires the same losses.
func (f *File) Replay(params nn.Params, loss func(*autograd.Tape) *autograd.Var) {
	f.t.Helper()
	setting := func(name string) float64 { return float64(f.Tensor("adam/" + name).Item()) }
	optimizer := train.NewAdam(params, train.AdamConfig{Rate: setting("rate"), WeightDecay: setting("weight_decay"), Clip: setting("clip")})
	tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
	var losses []float32
	for range f.Tensor("losses").Size() {
		value := loss(tape)
		losses = append(losses, value.Item())
		tape.Backward(value)
		if err := optimizer.Update(tape, optimizer.Rate); err != nil {
			f.t.Fatal(err)
		}
		tape.Reset()
	}
	f.Expect("losses", tensor.FromFloats(tensor.CPU{}, losses, len(losses)))
}
