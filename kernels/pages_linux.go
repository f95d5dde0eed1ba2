package kernels

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages asks Linux for 2 MB pages under a large buffer, which spares
// page faults and address translations. A refusal costs only speed.
func adviseHugePages(data []float32) {
	if len(data) < 1<<18 {
		return
	}
	start := unsafe.Pointer(&data[0])
	toPage := -uintptr(start) % uintptr(os.Getpagesize())
	_ = unix.Madvise(unsafe.Slice((*byte)(start), 4*len(data))[toPage:], unix.MADV_HUGEPAGE)
}
