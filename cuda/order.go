package cuda

import (
	"slices"

	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/tensor"
)

// A launch waits only for those that write what it uses, or use what it writes.
// Small kernels leave most of a GPU idle, so the rest can run beside it: a
// layer's weight gradient, say, while the backward pass goes on.

// A span is the elements of a buffer from the first of a view to its last.
type span struct {
	*buffer
	from, to int
}

func (d *Device) spanOf(t *tensor.Tensor) span {
	_, offset, strides := t.Layout()
	s := span{d.bufferOf(t), offset, offset + 1}
	for axis, n := range t.Shape() {
		s.to += (n - 1) * strides[axis]
	}
	return s
}

// A use is what one launch does to part of a block.
type use struct {
	from, to, launch int
	writes           bool
}

// uses are those of one block, in one batch.
type uses struct {
	batch int
	list  []use
}

// conflicts adds the launches that must end before s is read or written.
func (s span) conflicts(batch int, writes bool, earlier *driver.Set) {
	if s.uses.batch != batch {
		s.uses = uses{batch, s.uses.list[:0]}
	}
	for _, u := range s.uses.list {
		if (writes || u.writes) && u.from < s.to && s.from < u.to {
			earlier.Add(u.launch)
		}
	}
}

func (s span) record(launch int, writes bool) {
	if writes { // whatever waits for this launch then waits for those too
		s.uses.list = slices.DeleteFunc(s.uses.list, func(u use) bool { return s.from <= u.from && u.to <= s.to })
	}
	s.uses.list = append(s.uses.list, use{s.from, s.to, launch, writes})
}

// place gives a kernel a row in the batch, and returns the launch that has it. The
// kernel writes results, and may read any tensor that its method has named so far.
func (d *Device) place(kernel driver.Kernel, g grid, results []*tensor.Tensor) int {
	var earlier driver.Set
	written := make([]span, 0, 4)
	for _, t := range results {
		if t != nil {
			written = append(written, d.spanOf(t))
			written[len(written)-1].conflicts(d.flushes, true, &earlier)
		}
	}
	for _, s := range d.operands {
		s.conflicts(d.flushes, false, &earlier)
	}
	i := d.launchAfter(earlier, kernel, g)
	for _, s := range d.operands {
		s.record(i, false)
	}
	for _, s := range written {
		s.record(i, true)
	}
	return i
}

// launchAfter adds a row to a like launch that already waits for the earlier ones,
// as the updates of a model's many tensors do, or else starts a new launch.
func (d *Device) launchAfter(earlier driver.Set, kernel driver.Kernel, g grid) int {
	for i := range d.launches {
		if l := &d.launches[i]; l.Kernel == kernel && l.Blocks == g.blocks && earlier.Without(d.ancestors[i]) == (driver.Set{}) {
			l.Rows++
			return i
		}
	}
	var implied driver.Set
	for i := range earlier.All {
		implied = implied.With(d.ancestors[i])
	}
	d.ancestors[len(d.launches)] = earlier.With(implied)
	d.launches = append(d.launches, driver.Launch{Kernel: kernel, Blocks: g.blocks, Rows: 1, Threads: g.threads, After: earlier.Without(implied)})
	return len(d.launches) - 1
}
