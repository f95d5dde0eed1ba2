//go:build !nocuda && linux && (amd64 || arm64)

package mpi

import (
	"cmp"
	"fmt"
	"os"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// library calls MPI. The two families have the same functions, but not the same constants.
type library struct {
	initThread, commRank, commSize, allreduce, finish uintptr

	world, float, byte, add, bitwiseOr, inPlace uintptr
}

const threadFunneled = 1

func open(from launcher) (*library, error) {
	// UCX, below both families, would take over SIGSEGV, which Go needs for its panics.
	if err := os.Setenv("UCX_ERROR_SIGNALS", ""); err != nil {
		return nil, err
	}
	var failure error
	for _, name := range from.libraries {
		handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL) // Open MPI's plug-ins need its symbols
		if err == nil {
			return start(handle)
		}
		failure = cmp.Or(failure, err)
	}
	return nil, fmt.Errorf("its library cannot be loaded (%v); set %s to its path", failure, libraryVariable)
}

func start(handle uintptr) (_ *library, missing error) {
	symbol := func(name string) uintptr {
		address, err := purego.Dlsym(handle, name)
		missing = cmp.Or(missing, err)
		return address
	}
	l := &library{
		initThread: symbol("MPI_Init_thread"), commRank: symbol("MPI_Comm_rank"), commSize: symbol("MPI_Comm_size"),
		allreduce: symbol("MPI_Allreduce"), finish: symbol("MPI_Finalize"),
		// From MPICH's mpi.h.
		world: 0x44000000, float: 0x4c00040a, byte: 0x4c00010d, add: 0x58000003, bitwiseOr: 0x58000008, inPlace: ^uintptr(0),
	}
	if world, err := purego.Dlsym(handle, "ompi_mpi_comm_world"); err == nil {
		l.world, l.float, l.byte = world, symbol("ompi_mpi_float"), symbol("ompi_mpi_byte")
		l.add, l.bitwiseOr, l.inPlace = symbol("ompi_mpi_op_sum"), symbol("ompi_mpi_op_bor"), 1
	}
	if missing != nil {
		return nil, fmt.Errorf("the library is not MPI (%v)", missing)
	}
	var provided int32
	call(l.initThread, 0, 0, threadFunneled, uintptr(unsafe.Pointer(&provided)))
	return l, nil
}

// The directive keeps whatever the arguments point at alive and in place.
//
//go:uintptrescapes
func call(function uintptr, args ...uintptr) {
	if code, _, _ := purego.SyscallN(function, args...); int32(code) != 0 {
		panic(fmt.Sprintf("mpi: error %d, on which the library should have ended the job", int32(code)))
	}
}

func (l *library) place() (int, int) {
	var rank, size int32
	call(l.commRank, l.world, uintptr(unsafe.Pointer(&rank)))
	call(l.commSize, l.world, uintptr(unsafe.Pointer(&size)))
	return int(rank), int(size)
}

func (l *library) sum(values []float32) {
	call(l.allreduce, l.inPlace, uintptr(unsafe.Pointer(&values[0])), uintptr(len(values)), l.float, l.add, l.world)
}

func (l *library) or(data []byte) {
	call(l.allreduce, l.inPlace, uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), l.byte, l.bitwiseOr, l.world)
}

func (l *library) finalize() { call(l.finish) }

// allowedCores is the same text for two processes that are bound to the same cores.
func allowedCores() string {
	var cores unix.CPUSet
	_ = unix.SchedGetaffinity(0, &cores) // if it is unknown, all ranks look alike
	return fmt.Sprint(cores)
}
