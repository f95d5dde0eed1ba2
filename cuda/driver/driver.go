// Package driver is the part of the CUDA driver API that package cuda needs.
//
// [Open] loads the NVIDIA driver at run time, with no cgo. The build tag nocuda
// leaves that out, and with it the dynamic linking.
package driver

import (
	"errors"
	"fmt"
)

// A Driver is one GPU and one stream of work on it. Upload, Download, Launch and
// Replay only add to the stream: their effects, and their errors, may come as
// late as the next Wait. It serves any goroutine, but one at a time.
type Driver interface {
	Info() Info
	// Load compiles the module in which Kernel looks.
	Load(ptx string) error
	Kernel(name string) (Kernel, error)

	Alloc(bytes int) (Address, error)
	// Free must not be called while the stream has work.
	Free(Address) error
	// Pin returns host memory, which is the only kind that Upload and Download take.
	Pin(bytes int) ([]byte, error)
	Upload(to Address, pinned []byte) error
	Download(pinned []byte, from Address) error

	Launch([]Launch) error
	// Capture makes a graph of launches, in which each waits only for its After. It runs nothing.
	Capture([]Launch) (Graph, error)
	Replay(Graph) error
	Discard(Graph) error

	Wait() error
	// Close frees all memory and the module.
	Close() error
}

// Handles of things on the device.
type (
	Address uint64
	Kernel  uint64
	Graph   uint64
)

// A Launch runs a kernel whose one parameter is Args, on a grid of Blocks × Rows.
type Launch struct {
	Kernel                Kernel
	Args                  Address
	Blocks, Rows, Threads int
	After                 Set // the earlier launches of its list that must end first
}

// Info describes a GPU.
type Info struct {
	Name       string
	Driver     Version // of CUDA
	Capability Version
	Processors int
	Free       int64 // bytes, when it was opened
}

func (i Info) String() string {
	return fmt.Sprintf("%s, compute capability %v, %d MiB free, CUDA %v", i.Name, i.Capability, i.Free>>20, i.Driver)
}

// A Version is 1000·major + 10·minor, as the driver counts.
type Version int

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/1000, v%1000/10) }

// The kernels are PTX from CUDA 12.4, with Ampere's instructions.
const (
	MinDriver     Version = 12_040
	MinCapability Version = 8_000
)

// Errors that callers tell apart.
var (
	ErrUnavailable = errors.New("no NVIDIA driver")
	ErrOutOfMemory = errors.New("the GPU is out of memory")
)
