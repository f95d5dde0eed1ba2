package cuda_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/internal/testenv"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/tensor/conformance"
)

// A spy describes the latest launches by their rows and what they wait for.
type spy struct {
	driver.Driver
	seen     string
	unshared map[driver.Kernel]string // kernels that have never had two rows
}

func newSpy(t *testing.T) *spy {
	return &spy{Driver: cudatest.Driver(t), unshared: map[driver.Kernel]string{}}
}

func (s *spy) Kernel(name string) (driver.Kernel, error) {
	k, err := s.Driver.Kernel(name)
	s.unshared[k] = name
	return k, err
}

func (s *spy) Launch(launches []driver.Launch) error {
	s.seen = ""
	for _, l := range launches {
		s.seen += fmt.Sprint(l.Rows, slices.Collect(l.After.All))
		if l.Rows > 1 {
			delete(s.unshared, l.Kernel)
		}
	}
	return s.Driver.Launch(launches)
}

func TestALaunchWaitsOnlyForWhatItMust(t *testing.T) {
	gpu := newSpy(t)
	b := start(t, gpu).Backend(cuda.FP32)
	x, y, z := tensor.New(b, tensor.Float32, 8), tensor.New(b, tensor.Float32, 8), tensor.New(b, tensor.Float32, 8)
	half := func(i int) *tensor.Tensor { return x.Narrow(0, 4*i, 4) }
	for _, c := range []struct {
		name, want string
		queue      func()
	}{
		{"two readers share a launch", "2 []", func() { b.Copy(y, x); b.Copy(z, x) }},
		{"so do writers of two halves", "2 []", func() { b.Fill(half(0), 1); b.Fill(half(1), 2) }},
		{"unlike kernels run side by side", "1 []1 []", func() { b.Copy(y, x); b.Sum(z.Narrow(0, 0, 1), x, nil) }},
		{"a reader follows a writer", "1 []1 [0]", func() { b.Fill(half(1), 1); b.Copy(y, x) }},
		{"a writer follows a reader", "1 []1 [0]", func() { b.Copy(y, x); b.Fill(half(1), 1) }},
		{"a writer follows a writer", "1 []1 [0]", func() { b.Fill(x, 1); b.Fill(half(1), 2) }},
		{"what is implied is left out", "1 []1 [0]1 [1]", func() { b.Fill(x, 1); b.Copy(y, x); b.Zip(tensor.Add, z, x, y) }},
	} {
		b.Wait()
		c.queue()
		if b.Wait(); gpu.seen != c.want {
			t.Errorf("%s: got %s, want %s", c.name, gpu.seen, c.want)
		}
	}
}

// A second row is found only if the arguments have one size in Go and in C.
func TestEveryKernelCanShareALaunch(t *testing.T) {
	testenv.Long(t)
	gpu := newSpy(t)
	b := start(t, gpu).Backend(cuda.BF16)
	for _, c := range slices.Concat(conformance.Methods, conformance.Products, []conformance.Case{conformance.LargeProduct(384)}) {
		twice := conformance.Case{Name: c.Name, Run: func(t *conformance.Trial) {
			for range 2 {
				t.Rand = rand.New(rand.NewPCG(1, 2))
				c.Run(t)
			}
		}}
		if err := twice.Check(b); err != nil {
			t.Error(err)
		}
	}
	if len(gpu.unshared) > 0 {
		t.Errorf("these never shared a launch: %v", gpu.unshared)
	}
}
