// Package killtest kills a test's own child process at seeded moments, to show
// that what it leaves on the disk is always enough to carry on from.
package killtest

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// Run starts the test binary with an extra environment variable and arguments,
// again and again until it exits with success, and returns how often it was killed.
//
// Each life lasts a random time up to a limit, which starts at patience and grows a little
// each time, so that a slow machine gets through too. Any other failure fails the test.
func Run(t *testing.T, rng *rand.Rand, patience time.Duration, variable string, args ...string) (kills int) {
	t.Helper()
	for ; ; kills, patience = kills+1, patience+patience/16 {
		var output strings.Builder
		child := exec.Command(os.Args[0], args...)
		child.Env, child.Stdout, child.Stderr = append(os.Environ(), variable), &output, &output
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		timer := time.AfterFunc(time.Duration(rng.Int64N(int64(patience))), func() { _ = child.Process.Kill() })
		err := child.Wait()
		if killed := !timer.Stop(); err == nil {
			return kills
		} else if !killed {
			t.Fatalf("after %d kills: %v\n%s", kills, err, &output)
		}
	}
}
