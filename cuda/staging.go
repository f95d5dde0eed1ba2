package cuda

import (
	"errors"
	"unsafe"

	"github.com/gestalt/gestalt/tensor"
)

const (
	stagingBytes = 8 << 20
	// transferElements is the most that one copy moves. It leaves room for the queue's arguments.
	transferElements = (stagingBytes - 2*maxArgBytes) / 4
)

// staging is the pinned memory through which everything reaches the GPU. It
// fills from the front, and is used again only once the GPU has caught up.
type staging struct {
	pinned []byte
	used   int
	inbox  *tensor.Tensor // on the device, laid out like pinned

	fault    *tensor.Tensor // set by a kernel that meets an index out of range
	mayFault bool           // such a kernel has been queued since the last read
}

var errIndex = errors.New("an index is outside its table, or a label outside its classes; the CPU backend says which")

func (d *Device) startStaging() {
	var err error
	d.pinned, err = d.driver.Pin(stagingBytes)
	d.must(err)
	lasting := d.newArena()
	d.inbox, d.fault = lasting.New(tensor.Float32, stagingBytes/4), lasting.New(tensor.Int32, 1)
	d.must(d.driver.Upload(d.at(d.fault), d.stage(make([]byte, 4))))
}

// take returns the next n bytes. The caller has made room.
func (d *Device) take(n int) []byte {
	taken := d.pinned[d.used:][:n]
	d.used += roundUp(n, 16)
	return taken
}

func (d *Device) stage(data []byte) []byte {
	staged := d.take(len(data))
	copy(staged, data)
	return staged
}

// makeRoom ensures that n bytes can be taken, and then the queue flushed.
func (d *Device) makeRoom(n int) {
	if d.used+roundUp(n, 16)+maxArgBytes > stagingBytes {
		d.wait()
	}
}

// Wait implements [tensor.Backend].
func (b Backend) Wait() {
	defer b.device.lock().unlock()
	b.device.wait()
}

// wait runs all that is queued.
func (d *Device) wait() {
	d.flush()
	d.must(d.driver.Wait())
	d.used = 0
}

// faultWord is for a kernel that is about to check indices.
func (d *Device) faultWord() address {
	d.mayFault = true
	return d.at(d.fault)
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// Write implements [tensor.Backend]. The values go to the inbox at once, and a
// kernel moves them on when its turn comes, so a write does not end a graph.
func (b Backend) Write(dst *tensor.Tensor, values []float32) {
	d := b.device.lock()
	defer d.unlock()
	target := dst
	if !dst.Contiguous() {
		target = d.temporary(dst.Shape()...)
	}
	for start := 0; start < len(values); start += transferElements {
		n := min(transferElements, len(values)-start)
		d.makeRoom(4 * n)
		arrived := d.inbox.Narrow(0, d.used/4, n)
		d.must(d.driver.Upload(d.at(arrived), d.stage(bytesOf(values[start:][:n]))))
		d.copy(target.Reshape(len(values)).Narrow(0, start, n), arrived)
	}
	if target != dst {
		d.copy(dst, target)
	}
}

// Read implements [tensor.Backend].
func (b Backend) Read(values []float32, x *tensor.Tensor) {
	d := b.device.lock()
	defer d.unlock()
	from := d.at(d.compact(x))
	for start := 0; start < len(values); start += transferElements {
		part := bytesOf(values[start:min(start+transferElements, len(values))])
		d.flush()
		d.makeRoom(len(part) + 32)
		arrived, fault := d.take(len(part)), d.stage(make([]byte, 4))
		d.must(d.driver.Download(arrived, from+address(4*start)))
		if d.mayFault {
			d.must(d.driver.Download(fault, d.at(d.fault)))
		}
		d.wait()
		if d.mayFault = false; fault[0] != 0 {
			d.must(errIndex)
		}
		copy(part, arrived)
	}
}
