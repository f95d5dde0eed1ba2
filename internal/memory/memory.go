// Package memory refuses an allocation that the system has no room for. Go cannot
// recover from running out, so whatever a setting or an input can make large asks first.
package memory

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"sync/atomic"
)

// An Error says what did not fit.
type Error struct {
	wanted int64
	room
}

func (e *Error) Error() string {
	return fmt.Sprintf("out of memory: %d MiB more are needed, and %s leaves %d; try a smaller batch or model",
		(e.wanted+1<<20-1)>>20, e.limit, max(0, e.bytes)>>20)
}

// Asking the system is slow, so it is asked once for every so many bytes.
const stride = 16 << 20

var (
	unasked atomic.Int64
	system  = os.DirFS("/")
)

// Check returns an [Error] if there is no room for so many more float32s.
func Check(floats int) error {
	wanted := 4 * int64(floats)
	if unasked.Add(wanted) < stride {
		return nil
	}
	unasked.Store(0)
	if wanted <= leastRoom(system).bytes {
		return nil
	}
	debug.FreeOSMemory()
	if left := leastRoom(system); wanted > left.bytes {
		return &Error{wanted, left}
	}
	return nil
}

// Require panics with the error of [Check].
func Require(floats int) {
	if err := Check(floats); err != nil {
		panic(err)
	}
}

// Grow is [slices.Grow] after [Require].
func Grow(s []float32, n int) []float32 {
	if len(s)+n > cap(s) {
		Require(max(len(s)+n, cap(s)+cap(s)/4)) // as append rounds up
	}
	return slices.Grow(s, n)
}

// Recover, when deferred, turns a panic of [Require] into an error. Other panics go on.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		wrapped, _ := cause.(error)
		refusal, ours := errors.AsType[*Error](wrapped)
		if !ours {
			panic(cause)
		}
		*err = refusal
	}
}
