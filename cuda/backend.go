package cuda

import (
	"fmt"

	"github.com/gestalt/gestalt/tensor"
)

// Precision is the form in which the operands of matrix products and
// convolutions are multiplied. Everything else is float32.
type Precision int

const (
	// FP32 multiplies them as they are, without tensor cores.
	FP32 Precision = iota
	// TF32 rounds them to 11 significant bits.
	TF32
	// BF16 rounds them to 8, as the CPU backend does.
	BF16
)

func (p Precision) String() string { return [...]string{"fp32", "tf32", "bf16"}[p] }

// A Backend computes on a device. Those of one device can use each other's tensors.
type Backend struct {
	device    *Device
	precision Precision
}

var _ tensor.Backend = Backend{}

// Backend returns one that multiplies at the given precision.
func (d *Device) Backend(p Precision) Backend { return Backend{d, p} }

// Name includes the GPU and the precision.
func (b Backend) Name() string { return fmt.Sprintf("cuda (%s, %v)", b.device.info.Name, b.precision) }
