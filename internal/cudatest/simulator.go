// Package cudatest gives tests a GPU: the real one if there is one, and
// otherwise the PTX interpreter behind the same driver interface.
package cudatest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/internal/ptx"
)

// A Simulator is a [driver.Driver] that interprets PTX. Like the slowest
// possible GPU, it starts no work until the host waits for it.
type Simulator struct {
	Memory int // bytes that are free

	machine *ptx.Machine
	module  map[string]*ptx.Kernel
	kernels []*ptx.Kernel
	graphs  [][]driver.Launch
	pinned  [][]byte
	stream  []func() error
	failure error
}

// NewSimulator returns one with 4 GiB.
func NewSimulator() *Simulator { return &Simulator{Memory: 4 << 30, machine: ptx.NewMachine()} }

// Info implements [driver.Driver], as do the rest. With few processors, small
// products are cut into pieces too.
func (s *Simulator) Info() driver.Info {
	return driver.Info{Name: "PTX interpreter", Driver: driver.MinDriver, Capability: driver.MinCapability, Processors: 8, Free: int64(s.Memory)}
}

func (s *Simulator) Load(source string) (err error) {
	s.module, err = ptx.Parse(source)
	return err
}

func (s *Simulator) Kernel(name string) (driver.Kernel, error) {
	if s.module[name] == nil {
		return 0, fmt.Errorf("no kernel is named %s", name)
	}
	s.kernels = append(s.kernels, s.module[name])
	return driver.Kernel(len(s.kernels)), nil
}

// Unused lists the kernels that nobody has asked for.
func (s *Simulator) Unused() (names []string) {
	for name, k := range s.module {
		if !slices.Contains(s.kernels, k) {
			names = append(names, name)
		}
	}
	return names
}

func (s *Simulator) Alloc(bytes int) (driver.Address, error) {
	if bytes <= 0 {
		return 0, fmt.Errorf("cannot allocate %d bytes", bytes)
	}
	if bytes > s.Memory {
		return 0, driver.ErrOutOfMemory
	}
	s.Memory -= bytes
	return driver.Address(s.machine.Alloc(bytes)), nil
}

func (s *Simulator) Free(a driver.Address) error {
	s.Memory += s.machine.Free(uint64(a))
	return nil
}

func (s *Simulator) Pin(bytes int) ([]byte, error) {
	s.pinned = append(s.pinned, make([]byte, bytes))
	return s.pinned[len(s.pinned)-1], nil
}

func (s *Simulator) transfer(data []byte, move func() error) error {
	start := func(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }
	if len(data) == 0 || !slices.ContainsFunc(s.pinned, func(p []byte) bool { return start(data)-start(p) < uintptr(len(p)) }) {
		return errors.New("a copy needs some pinned memory")
	}
	s.stream = append(s.stream, move)
	return nil
}

func (s *Simulator) Upload(to driver.Address, data []byte) error {
	return s.transfer(data, func() error { return s.machine.Write(uint64(to), data) })
}

func (s *Simulator) Download(data []byte, from driver.Address) error {
	return s.transfer(data, func() error { return s.machine.Read(data, uint64(from)) })
}

// Launch runs each as early as its After allows, to show up any that is missing.
func (s *Simulator) Launch(launches []driver.Launch) error {
	started := make([]bool, len(launches))
	var start func(i int)
	start = func(i int) {
		if started[i] {
			return
		}
		started[i] = true
		l := launches[i]
		for _, j := range slices.Backward(slices.Collect(l.After.All)) {
			start(j)
		}
		s.stream = append(s.stream, func() error { return s.machine.Run(s.kernels[l.Kernel-1], l.Blocks, l.Rows, l.Threads, uint64(l.Args)) })
	}
	for i := range slices.Backward(launches) {
		start(i)
	}
	return nil
}

func (s *Simulator) Capture(launches []driver.Launch) (driver.Graph, error) {
	s.graphs = append(s.graphs, slices.Clone(launches))
	return driver.Graph(len(s.graphs)), nil
}

func (s *Simulator) Replay(g driver.Graph) error {
	if s.graphs[g-1] == nil {
		return errors.New("the graph was discarded")
	}
	return s.Launch(s.graphs[g-1])
}

func (s *Simulator) Discard(g driver.Graph) error {
	s.graphs[g-1] = nil
	return nil
}

func (s *Simulator) Wait() error {
	for i := 0; i < len(s.stream) && s.failure == nil; i++ {
		s.failure = s.stream[i]()
	}
	s.stream = nil
	return s.failure
}

func (s *Simulator) Close() error {
	s.failure = cmp.Or(s.failure, errors.New("the device is closed"))
	return nil
}
