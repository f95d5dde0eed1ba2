// Package mpi joins the processes that mpirun starts, through the system's MPICH
// or Open MPI. It loads the library at run time, and only under a launcher.
//
// An error in an exchange ends the job, as is MPI's way, so none is returned.
package mpi

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"slices"
)

// A World is one rank's view of a job. It implements train.Team, and serves
// only the goroutine that called [Join].
type World struct {
	library    *library
	rank, size int
}

// Join returns nil unless a launcher started several ranks. It must come before
// any GPU is opened: it leaves this rank one GPU and its share of the cores.
func Join() (*World, error) {
	l, ranks := findLauncher(os.Getenv)
	if ranks < 2 {
		return nil, nil
	}
	if err := os.Setenv(visibleGPUs, l.gpu(os.LookupEnv)); err != nil {
		return nil, err
	}
	runtime.LockOSThread() // MPI is promised one thread
	library, err := open(l)
	if err != nil {
		return nil, fmt.Errorf("started by the mpirun of %s, but %w", l.name, err)
	}
	w := &World{library: library}
	// With another MPI's launcher, each process would silently train alone.
	if w.rank, w.size = library.place(); w.size != ranks {
		return nil, fmt.Errorf("mpirun started %d ranks, but the library sees %d: set %s to the library that belongs to this mpirun", ranks, w.size, libraryVariable)
	}
	w.divideCores()
	return w, nil
}

// divideCores keeps ranks that may run on the same cores from each taking them all.
func (w *World) divideCores() {
	host, _ := os.Hostname()
	mine, rivals := host+" "+allowedCores(), 0
	for _, theirs := range w.Gather([]byte(mine)) {
		if string(theirs) == mine {
			rivals++
		}
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(max(1, runtime.GOMAXPROCS(0)/rivals))
	}
}

// Rank counts from 0.
func (w *World) Rank() int { return w.rank }

// Size is the number of ranks.
func (w *World) Size() int { return w.size }

// chunk is the most elements in one call, since MPI counts them in an int32.
const chunk = 1 << 28

// Sum replaces each value with its sum over the ranks.
func (w *World) Sum(values []float32) {
	for some := range slices.Chunk(values, chunk) {
		w.library.sum(some)
	}
}

// Gather returns the data of each rank, in order.
func (w *World) Gather(data []byte) [][]byte {
	const word = 8
	var lengths []int
	for _, length := range w.gather(binary.LittleEndian.AppendUint64(nil, uint64(len(data))), slices.Repeat([]int{word}, w.size)) {
		lengths = append(lengths, int(binary.LittleEndian.Uint64(length)))
	}
	return w.gather(data, lengths)
}

// gather has each rank write its place in a buffer of zeros, and merges the buffers.
func (w *World) gather(data []byte, lengths []int) (places [][]byte) {
	total := 0
	for _, length := range lengths {
		total += length
	}
	buffer := make([]byte, total)
	rest := buffer
	for _, length := range lengths {
		places, rest = append(places, rest[:length:length]), rest[length:]
	}
	copy(places[w.rank], data)
	for some := range slices.Chunk(buffer, chunk) {
		w.library.or(some)
	}
	return places
}

// Leave waits for the other ranks to leave too. A rank that has failed must
// exit without it, which makes the launcher end the rest.
func (w *World) Leave() { w.library.finalize() }
