// Package must is for the steps of a test that are not what it tests.
package must

import "testing"

// Succeed ends the test if there is an error.
func Succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Have returns a function's result, and panics if it failed.
func Have[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
