package kernels

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestParallelRunsEachTaskOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(6))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for n := range 60 {
				runs := make([]int, 3*n)
				Parallel(n, func(i int) { Parallel(3, func(j int) { runs[3*i+j]++ }) })
				for i, count := range runs {
					if count != 1 {
						t.Errorf("task %d of %d ran %d times", i, len(runs), count)
					}
				}
			}
		})
	}
	callers.Wait()
}

// Each task waits for all the others, so this ends only if every thread takes one.
func TestParallelWakesEveryThread(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for range 3 {
		var everyone sync.WaitGroup
		everyone.Add(5)
		Parallel(5, func(int) { everyone.Done(); everyone.Wait() })
		for deadline := time.Now().Add(time.Minute); !allAsleep(); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("idle workers are still spinning")
			}
		}
	}
}

func allAsleep() bool {
	for _, w := range pool.workers {
		if !w.asleep.Load() {
			return false
		}
	}
	return true
}

func TestParallelRespectsGOMAXPROCS(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	Parallel(8, func(int) {})
	runtime.GOMAXPROCS(3)
	var running atomic.Int32
	Parallel(30, func(int) {
		if n := running.Add(1); n > 3 {
			t.Errorf("%d tasks ran at once", n)
		}
		time.Sleep(time.Millisecond)
		running.Add(-1)
	})
}

func TestParallelPassesOnAPanic(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer func() {
		err, _ := recover().(error)
		if !errors.Is(err, io.EOF) || !strings.Contains(err.Error(), "failOnSeven") || pool.busy.Load() {
			t.Errorf("recovered %v; pool busy: %t", err, pool.busy.Load())
		}
	}()
	Parallel(9, failOnSeven)
}

func failOnSeven(i int) {
	if i == 7 {
		panic(io.EOF)
	}
}
