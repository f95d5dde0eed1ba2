//go:build !nocuda && linux && (amd64 || arm64)

package driver

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// From cuda.h.
const (
	errorOutOfMemory = 2
	errorNoDevice    = 100

	attributeProcessors = 16
	attributeMajor      = 75
	attributeMinor      = 76

	streamNonBlocking = 1
)

// library calls libcuda. Its functions have the names that cuda.h's macros give them.
type library struct {
	handle                  uintptr
	functions               map[string]uintptr
	info                    Info
	context, stream, module uintptr
	err                     error // the first since the last [library.do]
}

// Open starts the first GPU that $CUDA_VISIBLE_DEVICES leaves visible.
func Open() (Driver, error) { return open("libcuda.so.1") }

func open(name string) (Driver, error) {
	handle, err := purego.Dlopen(name, purego.RTLD_NOW)
	if err != nil {
		return nil, fmt.Errorf("%w (%v)", ErrUnavailable, err)
	}
	l := &library{handle: handle, functions: map[string]uintptr{}}
	if err := l.do(l.start); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *library) start() {
	var version, device int32
	l.call("cuDriverGetVersion", uintptr(unsafe.Pointer(&version)))
	if l.info.Driver = Version(version); l.err == nil && l.info.Driver < MinDriver {
		l.err = fmt.Errorf("the NVIDIA driver is too old: it has CUDA %v, and the kernels need %v (driver 550)", l.info.Driver, MinDriver)
	}
	l.call("cuInit", 0)
	l.call("cuDeviceGet", uintptr(unsafe.Pointer(&device)), 0)
	name := make([]byte, 256)
	l.call("cuDeviceGetName", uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)), uintptr(device))
	attribute := func(which uintptr) int {
		var value int32
		l.call("cuDeviceGetAttribute", uintptr(unsafe.Pointer(&value)), which, uintptr(device))
		return int(value)
	}
	l.info.Name, l.info.Processors = unix.ByteSliceToString(name), attribute(attributeProcessors)
	l.info.Capability = Version(1000*attribute(attributeMajor) + 10*attribute(attributeMinor))
	if l.err == nil && l.info.Capability < MinCapability {
		l.err = fmt.Errorf("the %s is too old: it has compute capability %v, and the kernels need %v", l.info.Name, l.info.Capability, MinCapability)
	}
	var total int64
	l.call("cuCtxCreate_v2", uintptr(unsafe.Pointer(&l.context)), 0, uintptr(device))
	l.call("cuMemGetInfo_v2", uintptr(unsafe.Pointer(&l.info.Free)), uintptr(unsafe.Pointer(&total)))
	l.call("cuStreamCreate", uintptr(unsafe.Pointer(&l.stream)), streamNonBlocking)
}

// do runs calls and returns their first error. A context is current on a thread,
// so the goroutine must stay on one.
func (l *library) do(calls func()) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	l.err = nil
	if l.context != 0 {
		l.call("cuCtxSetCurrent", l.context)
	}
	calls()
	return l.err
}

// call does nothing once there is an error. The directive keeps whatever the
// arguments point at alive and in place.
//
//go:uintptrescapes
func (l *library) call(name string, args ...uintptr) {
	if l.err == nil && l.functions[name] == 0 {
		l.functions[name], l.err = purego.Dlsym(l.handle, name)
	}
	if l.err != nil {
		return
	}
	result, _, _ := purego.SyscallN(l.functions[name], args...)
	switch code := int32(result); code {
	case 0:
	case errorOutOfMemory:
		l.err = ErrOutOfMemory
	case errorNoDevice:
		l.err = errors.New("the NVIDIA driver finds no GPU")
	default:
		l.err = fmt.Errorf("%s: %s (CUDA error %d)", name, l.describe(code), code)
	}
}

func (l *library) describe(code int32) string {
	text := new(*byte)
	if function, err := purego.Dlsym(l.handle, "cuGetErrorString"); err == nil {
		purego.SyscallN(function, uintptr(code), uintptr(unsafe.Pointer(text)))
	}
	return cmp.Or(unix.BytePtrToString(*text), "unknown error")
}
