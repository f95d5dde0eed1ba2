// Package teamtest runs the ranks of a team as goroutines, so that tests need no MPI.
package teamtest

import (
	"runtime"
	"slices"
	"sync"
	"testing"
)

// A Member is one rank's view of the team. It implements train.Team.
type Member struct {
	rank  int
	links [][]chan message // [from][to]; closed when the sender has returned
}

type message struct {
	floats []float32
	bytes  []byte
}

// Run calls work on each of some ranks at once, and returns their errors. As under
// mpirun, a rank that waits for one that has gone is ended; that fails the test
// unless some rank returned an error.
func Run(t testing.TB, ranks int, work func(*Member) error) []error {
	t.Helper()
	links := make([][]chan message, ranks)
	for from := range links {
		for range ranks {
			links[from] = append(links[from], make(chan message, 2)) // no rank gets further ahead
		}
	}
	failures, returned := make([]error, ranks), make([]bool, ranks)
	var running sync.WaitGroup
	for rank := range ranks {
		running.Go(func() {
			for _, link := range links[rank] {
				defer close(link)
			}
			failures[rank] = work(&Member{rank, links})
			returned[rank] = true
		})
	}
	running.Wait()
	if rank := slices.Index(returned, false); rank >= 0 && !slices.ContainsFunc(failures, func(err error) bool { return err != nil }) {
		t.Fatalf("rank %d was left waiting", rank)
	}
	return failures
}

// Rank counts from 0.
func (m *Member) Rank() int { return m.rank }

// Size is the number of ranks.
func (m *Member) Size() int { return len(m.links) }

func (m *Member) exchange(mine message) (all []message) {
	for _, link := range m.links[m.rank] {
		link <- mine
	}
	for _, from := range m.links {
		theirs, ok := <-from[m.rank]
		if !ok {
			runtime.Goexit()
		}
		if len(theirs.floats) != len(mine.floats) {
			panic("teamtest: the ranks are in different exchanges")
		}
		all = append(all, theirs)
	}
	return all
}

// Sum replaces each value with its sum over the ranks.
func (m *Member) Sum(values []float32) {
	all := m.exchange(message{floats: slices.Clone(values)})
	clear(values)
	for _, theirs := range all {
		for i, value := range theirs.floats {
			values[i] += value
		}
	}
}

// Gather returns the data of each rank.
func (m *Member) Gather(data []byte) (all [][]byte) {
	for _, theirs := range m.exchange(message{bytes: slices.Clone(data)}) {
		all = append(all, theirs.bytes)
	}
	return all
}
