//go:build !nocuda && linux && (amd64 || arm64)

package driver

import (
	"cmp"
	"runtime"
	"unsafe"
)

func cString(s string) unsafe.Pointer { return unsafe.Pointer(&[]byte(s + "\x00")[0]) }

func (l *library) Info() Info { return l.info }

func (l *library) Load(ptx string) error {
	return l.do(func() { l.call("cuModuleLoadData", uintptr(unsafe.Pointer(&l.module)), uintptr(cString(ptx))) })
}

func (l *library) Kernel(name string) (k Kernel, err error) {
	err = l.do(func() { l.call("cuModuleGetFunction", uintptr(unsafe.Pointer(&k)), l.module, uintptr(cString(name))) })
	return k, err
}

func (l *library) Alloc(bytes int) (a Address, err error) {
	err = l.do(func() { l.call("cuMemAlloc_v2", uintptr(unsafe.Pointer(&a)), uintptr(bytes)) })
	return a, err
}

func (l *library) Free(a Address) error { return l.do(func() { l.call("cuMemFree_v2", uintptr(a)) }) }

func (l *library) Pin(bytes int) ([]byte, error) {
	var start *byte
	if err := l.do(func() { l.call("cuMemAllocHost_v2", uintptr(unsafe.Pointer(&start)), uintptr(bytes)) }); err != nil {
		return nil, err
	}
	return unsafe.Slice(start, bytes), nil
}

func (l *library) Upload(to Address, pinned []byte) error {
	return l.do(func() {
		l.call("cuMemcpyHtoDAsync_v2", uintptr(to), uintptr(unsafe.Pointer(&pinned[0])), uintptr(len(pinned)), l.stream)
	})
}

func (l *library) Download(pinned []byte, from Address) error {
	return l.do(func() {
		l.call("cuMemcpyDtoHAsync_v2", uintptr(unsafe.Pointer(&pinned[0])), uintptr(from), uintptr(len(pinned)), l.stream)
	})
}

// eachLaunch gives call the parameters of each launch, as a pointer to pointers.
// The driver copies them before it returns.
func eachLaunch(launches []Launch, call func(i int, k Launch, parameters unsafe.Pointer)) {
	parameter := new(Address)
	parameters := &parameter
	var pinner runtime.Pinner
	pinner.Pin(parameter)
	pinner.Pin(parameters)
	defer pinner.Unpin()
	for i, k := range launches {
		*parameter = k.Args
		call(i, k, unsafe.Pointer(parameters))
	}
}

func (l *library) Launch(launches []Launch) error {
	return l.do(func() {
		eachLaunch(launches, func(_ int, k Launch, parameters unsafe.Pointer) {
			l.call("cuLaunchKernel", uintptr(k.Kernel), uintptr(k.Blocks), uintptr(k.Rows), 1, uintptr(k.Threads), 1, 1, 0, l.stream, uintptr(parameters), 0)
		})
	})
}

// kernelNode is CUDA_KERNEL_NODE_PARAMS_v2.
type kernelNode struct {
	kernel      Kernel
	grid, block [3]uint32
	_           uint32 // bytes of dynamic shared memory
	parameters  unsafe.Pointer
	_           [3]uintptr // other ways to give the parameters and the kernel
}

func (l *library) Capture(launches []Launch) (g Graph, err error) {
	err = l.do(func() {
		var graph uintptr
		if l.call("cuGraphCreate", uintptr(unsafe.Pointer(&graph)), 0); l.err != nil {
			return
		}
		nodes := make([]uintptr, len(launches))
		eachLaunch(launches, func(i int, k Launch, parameters unsafe.Pointer) {
			var after []uintptr
			for j := range k.After.All {
				after = append(after, nodes[j])
			}
			node := &kernelNode{kernel: k.Kernel, grid: [3]uint32{uint32(k.Blocks), uint32(k.Rows), 1}, block: [3]uint32{uint32(k.Threads), 1, 1}, parameters: parameters}
			l.call("cuGraphAddKernelNode_v2", uintptr(unsafe.Pointer(&nodes[i])), graph,
				uintptr(unsafe.Pointer(unsafe.SliceData(after))), uintptr(len(after)), uintptr(unsafe.Pointer(node)))
		})
		l.call("cuGraphInstantiateWithFlags", uintptr(unsafe.Pointer(&g)), graph, 0)
		l.regardless(func() { l.call("cuGraphDestroy", graph) })
	})
	return g, err
}

// regardless makes calls that clean up, even after an error.
func (l *library) regardless(calls func()) {
	failure := l.err
	l.err = nil
	calls()
	l.err = cmp.Or(failure, l.err)
}

func (l *library) Replay(g Graph) error {
	return l.do(func() { l.call("cuGraphLaunch", uintptr(g), l.stream) })
}

func (l *library) Discard(g Graph) error {
	return l.do(func() { l.call("cuGraphExecDestroy", uintptr(g)) })
}

func (l *library) Wait() error { return l.do(func() { l.call("cuStreamSynchronize", l.stream) }) }

func (l *library) Close() error {
	if l.context == 0 {
		return nil
	}
	defer func() { l.context = 0 }()
	return l.do(func() { l.call("cuCtxDestroy_v2", l.context) })
}
