package cuda

import (
	"errors"

	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/tensor"
)

const (
	maxArgBytes = 96 << 10
	// A capture costs several launches of its batch, so it must be long and seen to repeat.
	minGraphLaunches   = 4
	sightingsToCapture = 3
	maxBatches         = 1024
)

// A queue gathers launches into batches, and replays a batch that repeats as a graph.
// A batch is short, so that the GPU runs one while Go records the next.
//
// A launch names only a kernel, a grid, what it waits for, and a place in the table of arguments.
// That table, which holds every address, shape, seed and rate, is uploaded
// afresh for every batch. And a graph is found by the whole list of its
// launches. A replay is therefore always the very work that was asked for.
type queue struct {
	kernels   map[string]driver.Kernel
	launches  []driver.Launch
	args      [driver.MaxLaunches][]byte     // of each launch, row after row
	ancestors [driver.MaxLaunches]driver.Set // all that each waits for, however indirectly
	argBytes  int
	flushes   int

	table   *tensor.Tensor    // the arguments, on the device
	batches map[string]*batch // by the bytes of their launches
	eager   bool
	counts  Counts
}

type batch struct {
	sightings int
	graph     driver.Graph // zero until it is captured
}

// Counts say how a device has run its kernels.
type Counts struct {
	Launched int // one by one
	Replayed int // in graphs
	Graphs   int // captured
}

// Counts covers all since the device was opened.
func (d *Device) Counts() Counts {
	defer d.lock().unlock()
	return d.counts
}

// UseGraphs turns replay on, as it is at first, or off. Results are the same.
func (d *Device) UseGraphs(use bool) {
	defer d.lock().unlock()
	d.eager = !use
}

func (d *Device) startQueue() {
	d.kernels, d.batches = map[string]driver.Kernel{}, map[string]*batch{}
	d.table = d.newArena().New(tensor.Int32, maxArgBytes/4)
}

func (d *Device) kernel(name string) driver.Kernel {
	k, known := d.kernels[name]
	if !known {
		var err error
		k, err = d.driver.Kernel(name)
		d.must(err)
		d.kernels[name] = k
	}
	return k
}

// A grid is so many blocks of so many threads.
type grid struct{ blocks, threads int }

const blockThreads = 256

func blocks(n int) grid  { return grid{n, blockThreads} }
func threads(n int) grid { return blocks(ceilDiv(n, blockThreads)) }
func warps(n int) grid   { return threads(32 * n) }

// launch queues a kernel that writes results, unless its grid is empty. Args mirrors
// the kernel's struct. A result may be nil.
func launch[Args any](d *Device, kernel string, g grid, args Args, results ...*tensor.Tensor) {
	if g.blocks == 0 {
		return
	}
	i, row := d.place(d.kernel(kernel), g, results), bytesOf([]Args{args})
	d.args[i], d.argBytes = append(d.args[i], row...), d.argBytes+len(row)
	if len(d.launches) == driver.MaxLaunches || d.argBytes > maxArgBytes/2 {
		d.flush()
		d.makeRoom(0)
	}
}

// flush hands the queued launches to the GPU.
func (d *Device) flush() {
	if len(d.launches) == 0 {
		return
	}
	table, staged := d.bufferOf(d.table).start, d.take(d.argBytes)[:0]
	for i := range d.launches {
		d.launches[i].Args = table + address(len(staged))
		staged, d.args[i] = append(staged, d.args[i]...), d.args[i][:0]
	}
	d.must(d.driver.Upload(table, staged))
	if graph := d.graph(); graph != 0 {
		d.must(d.driver.Replay(graph))
		d.counts.Replayed += len(d.launches)
	} else {
		d.must(d.driver.Launch(d.launches))
		d.counts.Launched += len(d.launches)
	}
	d.launches, d.argBytes, d.flushes = d.launches[:0], 0, d.flushes+1
}

// graph returns the one for the queued launches, or zero if they do not merit one yet.
func (d *Device) graph() driver.Graph {
	if d.eager || len(d.launches) < minGraphLaunches {
		return 0
	}
	key := bytesOf(d.launches)
	b := d.batches[string(key)]
	if b == nil {
		if len(d.batches) == maxBatches {
			d.must(d.discardGraphs())
		}
		b = new(batch)
		d.batches[string(key)] = b
	}
	if b.sightings++; b.sightings == sightingsToCapture {
		graph, err := d.driver.Capture(d.launches)
		if errors.Is(err, driver.ErrOutOfMemory) {
			return 0 // the allocator's cache may well fill the GPU, and single launches need no room
		}
		d.must(err)
		b.graph = graph
		d.counts.Graphs++
	}
	return b.graph
}

// discardGraphs need not wait: the driver lets a graph in flight finish.
func (d *Device) discardGraphs() (err error) {
	for _, b := range d.batches {
		if b.graph != 0 {
			err = errors.Join(err, d.driver.Discard(b.graph))
		}
	}
	clear(d.batches)
	return err
}
