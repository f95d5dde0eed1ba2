// Package device turns the commands' --device and --precision flags into a backend.
package device

import (
	"errors"

	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/tensor"
)

// Flags choose where and how to compute.
type Flags struct {
	Device    string `enum:"auto,cpu,cuda" default:"auto" help:"Where to compute: ${enum}."`
	Precision string `enum:"fp32,bf16" default:"fp32" help:"Precision of matrix products: ${enum}."`
}

// Open returns the chosen backend.
func (f Flags) Open() (tensor.Backend, error) {
	if _, err := kernels.Path(); err != nil {
		return nil, err
	}
	if f.Device == "cuda" {
		return nil, errors.New("--device cuda: this program has no CUDA backend")
	}
	precision := tensor.FP32
	if f.Precision == tensor.BF16.String() {
		precision = tensor.BF16
	}
	return tensor.CPU{Precision: precision}, nil
}
