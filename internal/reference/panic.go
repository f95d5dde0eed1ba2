package reference

import (
	"fmt"
	"strings"
	"testing"
)

// Panic requires f to panic with a message that contains want, and returns the message.
func Panic(t testing.TB, want string, f func()) (message string) {
	t.Helper()
	defer func() {
		t.Helper()
		if message = fmt.Sprint(recover()); !strings.Contains(message, want) {
			t.Errorf("the panic is %s, want one with %q", message, want)
		}
	}()
	f()
	return ""
}
