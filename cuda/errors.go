package cuda

import "errors"

// An Error is what a [Backend] panics with when the GPU fails, runs out of
// memory or is asked for more than its kernels can do.
type Error struct{ error }

func (e *Error) Unwrap() error { return e.error }

var errClosed = &Error{errors.New("the GPU has been closed")}

// Recover, when deferred, turns a panic with an [Error] into an error. Other panics go on.
func Recover(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	wrapped, _ := cause.(error)
	failure, ours := errors.AsType[*Error](wrapped)
	if !ours {
		panic(cause)
	}
	*err = failure
}
