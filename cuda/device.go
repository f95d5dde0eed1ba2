// Package cuda is the [tensor.Backend] for NVIDIA GPUs. It needs only the
// driver: its kernels, in src, are compiled to PTX beforehand and embedded.
//
//	device, err := cuda.Open()
//	if err != nil {
//		return err
//	}
//	defer device.Close()
//	tape := autograd.NewTape(device.Backend(cuda.BF16), autograd.Train)
//
// Methods only queue their kernels, and a read waits for all that came before
// it. Work that repeats, such as a training step, is replayed as CUDA graphs
// with no help from the caller; see queue.go.
package cuda

//go:generate go run ./internal/gen

import (
	_ "embed"
	"errors"
	"fmt"
	"sync"

	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/tensor/conformance"
)

//go:embed kernels.ptx
var module string

// minFree is the least memory, in bytes, with which a GPU is worth opening.
const minFree = 256 << 20

// A Device is an open GPU. It serves any number of goroutines, one method at a time.
type Device struct {
	mutex   sync.Mutex
	driver  driver.Driver
	info    driver.Info
	failure *Error // once set, nothing on the device can be trusted
	memory
	staging
	queue
}

// Open starts the first visible GPU, and checks its kernels against the CPU's.
// With no driver, the error is a [driver.ErrUnavailable].
func Open() (*Device, error) {
	gpu, err := driver.Open()
	if err != nil {
		return nil, err
	}
	return OpenOn(gpu)
}

// OpenOn is [Open] on a given driver, which it closes if it fails.
func OpenOn(gpu driver.Driver) (*Device, error) {
	d, err := start(gpu)
	if err == nil {
		err = d.selfCheck()
	}
	if err != nil {
		_ = d.Close() // the first error is the cause
		return nil, fmt.Errorf("%s: %w", d.info.Name, err)
	}
	return d, nil
}

func start(gpu driver.Driver) (d *Device, err error) {
	d = &Device{driver: gpu, info: gpu.Info()}
	if d.info.Free < minFree {
		return d, fmt.Errorf("%w: %d MiB are free, and starting takes %d", driver.ErrOutOfMemory, d.info.Free>>20, minFree>>20)
	}
	defer Recover(&err)
	d.must(gpu.Load(module))
	d.startMemory()
	d.startStaging()
	d.startQueue()
	return d, nil
}

// selfCheck runs every kernel, and replays a graph.
func (d *Device) selfCheck() (err error) {
	defer Recover(&err)
	check := func(cases []conformance.Case, p Precision) {
		for _, c := range cases {
			if err == nil {
				if err = c.Check(d.Backend(p)); err != nil {
					err = fmt.Errorf("the self-check failed, so this GPU cannot be trusted: in %v, %w", p, err)
				}
			}
		}
	}
	check(conformance.Methods, FP32)
	for _, p := range []Precision{FP32, TF32, BF16} {
		check(conformance.Products, p)
	}
	check([]conformance.Case{conformance.LargeProduct(minPackedSide), conformance.Repeats(2 * sightingsToCapture)}, BF16)
	return err
}

// Info describes the GPU.
func (d *Device) Info() driver.Info { return d.info }

// Close frees the device. Its tensors must not be used again.
func (d *Device) Close() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.failure == errClosed {
		return nil
	}
	d.failure = errClosed
	return errors.Join(d.discardGraphs(), d.driver.Close())
}

// lock begins a method of [Backend]. The unexported methods need it held.
func (d *Device) lock() *Device {
	d.mutex.Lock()
	if failure := d.failure; failure != nil {
		d.mutex.Unlock()
		panic(failure)
	}
	return d
}

func (d *Device) unlock() {
	d.endMethod()
	d.mutex.Unlock()
}

// must puts the device out of use if err is not nil.
func (d *Device) must(err error) {
	if err != nil {
		d.failure = &Error{err}
		panic(d.failure)
	}
}
