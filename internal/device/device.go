// Package device turns the commands' --device and --precision flags into a backend.
package device

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/tensor"
)

// Flags choose where and how to compute.
type Flags struct {
	Device    string `enum:"auto,cpu,cuda" default:"auto" help:"Where to compute: ${enum}."`
	Precision string `enum:"fp32,tf32,bf16" default:"fp32" help:"Precision of matrix products: ${enum}. The CPU does tf32 in fp32."`

	announce func()
	silent   bool
}

var precisions = map[string]struct {
	cpu tensor.Precision
	gpu cuda.Precision
}{"fp32": {tensor.FP32, cuda.FP32}, "tf32": {tensor.FP32, cuda.TF32}, "bf16": {tensor.BF16, cuda.BF16}}

// Open returns the chosen backend.
func (f *Flags) Open() (tensor.Backend, error) { return f.open(cuda.Open, os.Stderr) }

func (f *Flags) open(openGPU func() (*cuda.Device, error), messages io.Writer) (tensor.Backend, error) {
	if _, err := kernels.Path(); err != nil {
		return nil, err
	}
	var backend tensor.Backend = tensor.CPU{Precision: precisions[f.Precision].cpu}
	if f.Device == "cpu" {
		return backend, nil
	}
	gpu, err := openGPU()
	if err == nil {
		backend = gpu.Backend(precisions[f.Precision].gpu)
	}
	if f.Device == "cuda" {
		if err != nil {
			return nil, fmt.Errorf("--device cuda: %w", err)
		}
		return backend, nil
	}
	f.announce = sync.OnceFunc(func() { fmt.Fprintf(messages, "using %s: %s\n", backend.Name(), reason(err)) })
	if err != nil && !errors.Is(err, driver.ErrUnavailable) {
		f.announce() // the user may well have been counting on the GPU
	}
	return backend, nil
}

// reason is why --device auto chooses as it does, given the error from opening a GPU.
func reason(err error) string {
	switch {
	case err == nil:
		return "the GPU passed its self-check"
	case errors.Is(err, driver.ErrUnavailable):
		return driver.ErrUnavailable.Error()
	}
	return err.Error()
}

// Announce says once, on standard error, what --device auto chose and why. A
// command calls it once it is under way, or done, so that a refusal stays one line.
func (f *Flags) Announce() {
	if f.announce != nil && !f.silent {
		f.announce()
	}
}

// Silence makes Announce do nothing, in a process for which another speaks.
func (f *Flags) Silence() { f.silent = true }

// Progress is standard error, with the announcement before the first thing written.
func (f *Flags) Progress() io.Writer { return progress{f} }

type progress struct{ *Flags }

func (p progress) Write(text []byte) (int, error) {
	p.Announce()
	return os.Stderr.Write(text)
}

// Fd lets a progress bar tell whether it is on a terminal.
func (progress) Fd() uintptr { return os.Stderr.Fd() }
