package kernels

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a goroutine spins before it sleeps. Waking a sleeper
// takes about 50 µs, longer than many kernels run, so workers spin through the
// gaps between the ops of a step; an idle program still uses no CPU.
const patience = 150 * time.Microsecond

// The pool runs one job at a time.
var pool struct {
	busy    atomic.Bool
	job     atomic.Pointer[job]
	workers []*worker // guarded by busy
}

type worker struct {
	asleep atomic.Bool
	alarm  chan struct{}
}

// A job gives each thread a span of tasks. A thread starts on its own, so that
// consecutive ops find their rows in the same core's cache, then helps the rest.
type job struct {
	task       func(int)
	spans      []span
	unfinished atomic.Int64
	done       sync.WaitGroup
	failure    atomic.Pointer[error]
}

type span struct {
	next atomic.Int64
	end  int64
	_    [48]byte // a cache line each
}

// Threads is the number of goroutines that share a job: GOMAXPROCS.
func Threads() int { return runtime.GOMAXPROCS(0) }

// Parallel calls task(0) to task(n-1), in any order, on all cores. While one
// call has the cores, others (such as those inside its tasks) run on their own
// goroutine. A panic in a task reaches the caller; if it may come from another
// goroutine, as an error that wraps the cause and has the task's stack.
func Parallel(n int, task func(i int)) {
	if n < 2 || pool.busy.Load() || Threads() < 2 || !pool.busy.CompareAndSwap(false, true) {
		for i := range n {
			task(i)
		}
		return
	}
	defer pool.busy.Store(false)

	j := &job{task: task, spans: make([]span, min(n, Threads()))}
	for t := range j.spans {
		j.spans[t].next.Store(int64(t * n / len(j.spans)))
		j.spans[t].end = int64((t + 1) * n / len(j.spans))
	}
	j.unfinished.Store(int64(n))
	j.done.Add(1)
	pool.job.Store(j)
	summon(len(j.spans) - 1)

	j.work(0)
	if !spinUntil(func() bool { return j.unfinished.Load() == 0 }) {
		j.done.Wait()
	}
	pool.job.Store(nil)
	if failure := j.failure.Load(); failure != nil {
		panic(*failure)
	}
}

// summon makes sure that the first n workers exist and are awake.
func summon(n int) {
	for len(pool.workers) < n {
		w := &worker{alarm: make(chan struct{}, 1)}
		pool.workers = append(pool.workers, w)
		go w.serve(len(pool.workers))
	}
	for _, w := range pool.workers[:n] {
		if w.asleep.Load() {
			select {
			case w.alarm <- struct{}{}:
			default:
			}
		}
	}
}

func (w *worker) serve(thread int) {
	var last *job
	wanted := func() bool {
		j := pool.job.Load()
		if j == nil || j == last || thread >= len(j.spans) {
			return false
		}
		last = j
		return true
	}
	for {
		if spinUntil(wanted) {
			last.work(thread)
			continue
		}
		// Look once more after saying so, or a job posted in between would wake nobody.
		last = nil
		w.asleep.Store(true)
		if wanted() {
			last.work(thread)
		} else {
			<-w.alarm
		}
		w.asleep.Store(false)
	}
}

func spinUntil(ready func() bool) bool {
	if ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < patience; {
		if ready() {
			return true
		}
	}
	return false
}

func (j *job) work(thread int) {
	finished := int64(0)
	for offset := range j.spans {
		s := &j.spans[(thread+offset)%len(j.spans)]
		for i := s.next.Add(1) - 1; i < s.end; i = s.next.Add(1) - 1 {
			j.run(int(i))
			finished++
		}
	}
	if finished > 0 && j.unfinished.Add(-finished) == 0 {
		j.done.Done()
	}
}

func (j *job) run(i int) {
	defer func() {
		if cause := recover(); cause != nil {
			err, ok := cause.(error)
			if !ok {
				err = fmt.Errorf("%v", cause)
			}
			err = fmt.Errorf("%w\n\nin a task of kernels.Parallel, on %s", err, debug.Stack())
			j.failure.Store(&err)
		}
	}()
	j.task(i)
}
