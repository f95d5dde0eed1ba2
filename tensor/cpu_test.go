package tensor_test

import (
	"testing"

	"github.com/gestalt/gestalt/internal/backendtest"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

func TestConformance(t *testing.T) {
	reference.OnEveryPath(t, func(t *testing.T) {
		backendtest.Run(t, cpu)
		t.Run("bf16", func(t *testing.T) { backendtest.RunRounded(t, tensor.CPU{Precision: tensor.BF16}) })
	})
}
