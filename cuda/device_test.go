package cuda_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/tensor"
)

// start opens a device without the self-check, which has tests of its own.
func start(t *testing.T, gpu driver.Driver) *cuda.Device {
	return cudatest.OpenWith(t, cuda.Start, gpu)
}

// failure returns the [cuda.Error] that f panics with.
func failure(f func()) (err error) {
	defer cuda.Recover(&err)
	f()
	return nil
}

func requireError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

func TestTheSelfCheckRunsEveryKernelAndAGraph(t *testing.T) {
	simulator := cudatest.NewSimulator()
	if counts := cudatest.OpenOn(t, simulator).Counts(); len(simulator.Unused()) > 0 || counts.Replayed == 0 {
		t.Errorf("it ran %+v, and never %v", counts, simulator.Unused())
	}
}

// miscompiler stands for a GPU on which an instruction does something else.
type miscompiler struct {
	driver.Driver
	from, to string
}

func (m miscompiler) Load(ptx string) error {
	return m.Driver.Load(strings.ReplaceAll(ptx, m.from, m.to))
}

// idleReplayer stands for a GPU whose graphs do nothing.
type idleReplayer struct{ driver.Driver }

func (idleReplayer) Replay(driver.Graph) error { return nil }

func TestAWrongGPUIsRefused(t *testing.T) {
	for want, gpu := range map[string]driver.Driver{
		"in fp32, elementwise": miscompiler{cudatest.NewSimulator(), "sqrt.rn.f32", "mov.f32"},
		"in bf16, matrix":      miscompiler{cudatest.NewSimulator(), "x4.trans", "x4"},
		"repeated steps":       idleReplayer{cudatest.NewSimulator()},
	} {
		_, err := cuda.OpenOn(gpu)
		requireError(t, err, "the self-check failed")
		requireError(t, err, want)
	}
}

func TestAFullGPUIsRefused(t *testing.T) {
	simulator := cudatest.NewSimulator()
	simulator.Memory = 100 << 20
	_, err := cuda.OpenOn(simulator)
	requireError(t, err, "out of memory: 100 MiB are free")
}

func TestMemoryIsReusedAndThenGivenBack(t *testing.T) {
	simulator := cudatest.NewSimulator()
	b := start(t, simulator).Backend(cuda.FP32)
	const n = 1 << 18 // a MiB
	kept := tensor.FromFloats(b, []float32{7}, 1)
	b.Alloc(n, false)
	runtime.GC()
	free := simulator.Memory
	if b.Alloc(n, false); simulator.Memory != free {
		t.Error("an idle block was not used again")
	}

	b.Fill(tensor.New(b, tensor.Float32, 9), 1) // garbage, with work still queued
	simulator.Memory = 0
	other := b.Alloc(n-1, false)
	err := failure(func() { kernels.Parallel(2, func(int) { b.Alloc(64*n, false) }) })
	if requireError(t, err, "64 more are needed"); !errors.Is(err, driver.ErrOutOfMemory) || kept.Item() != 7 || other.Len() != n-1 {
		t.Errorf("after %v, a live tensor holds %v", err, kept.Item())
	}
}

func TestLimits(t *testing.T) {
	device := start(t, cudatest.Driver(t))
	b := device.Backend(cuda.FP32)
	x := tensor.New(b, tensor.Float32, 1, 1, 257)
	requireError(t, failure(func() { b.Alloc(1<<30+1, false) }), "past the GPU's limit")
	requireError(t, failure(func() { b.Attention(x, tensor.Attention{Q: x, K: x, V: x, Heads: 1}) }), "heads of 257 columns")
	reference.Panic(t, "which is on cpu", func() { _ = failure(func() { b.Copy(x, tensor.New(tensor.CPU{}, tensor.Float32)) }) })
	if err := device.Close(); err != nil {
		t.Fatal(err)
	}
	requireError(t, failure(func() { x.Floats() }), "closed")
}

func TestABadIndexIsNeverReadPast(t *testing.T) {
	for name, use := range map[string]func(b tensor.Backend, table, row, index *tensor.Tensor){
		"Gather":     func(b tensor.Backend, table, row, index *tensor.Tensor) { b.Gather(row, table, index) },
		"ScatterAdd": func(b tensor.Backend, table, row, index *tensor.Tensor) { b.ScatterAdd(table, row, index) },
		"CrossEntropy": func(b tensor.Backend, table, row, index *tensor.Tensor) {
			b.CrossEntropy(table.Reshape(4).Narrow(0, 0, 1), table.Narrow(0, 1, 1), row, index)
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t, cudatest.Driver(t)).Backend(cuda.FP32)
			table := tensor.New(b, tensor.Float32, 2, 2)
			use(b, table, tensor.New(b, tensor.Float32, 1, 2), tensor.New(b, tensor.Int32, 1).SetInts([]int{2}))
			for range 2 { // another goroutine's read must not clear it
				requireError(t, failure(func() { table.Floats() }), "an index is outside")
			}
		})
	}
}
