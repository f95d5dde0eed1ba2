package memory

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"
)

// linux has 8 GiB free with its swap, and a process of 1 GiB in 2 GiB of addresses.
func linux(more ...string) fs.FS {
	files := append([]string{
		"proc/meminfo", "MemTotal: 16777216 kB\nMemFree: 5 kB\nMemAvailable:  6291456 kB\nSwapFree: 2097152 kB\n",
		"proc/self/status", "Name:\ttrain\nVmSize:\t 2097152 kB\nVmRSS:\t 1048576 kB\n",
		"proc/self/limits", "Max address space         unlimited            unlimited            bytes\n",
	}, more...)
	root := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		root[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return root
}

func TestTheTightestLimitDecides(t *testing.T) {
	for name, c := range map[string]struct {
		root  fs.FS
		limit string
		gib   float64
	}{
		"no other": {linux(), "the machine", 8},
		"ulimit":   {linux("proc/self/limits", "Max stack size 8 9 bytes\nMax address space 5368709120 unlimited bytes\n"), "ulimit -v", 3},
		"a parent group": {linux("proc/self/cgroup", "0::/job/step\n",
			"sys/fs/cgroup/job/step/memory.max", "max\n", "sys/fs/cgroup/job/memory.max", "4294967296\n"), "the control group", 3},
		"a container, in version 1": {linux("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/1\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes", "3221225472\n"), "the control group", 2},
		"a group without one": {linux("proc/self/cgroup", "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"), "the machine", 8},
	} {
		got := leastRoom(c.root)
		if spare := c.gib - float64(got.bytes)/(1<<30); got.limit != c.limit || spare < 0.1 || spare > 0.125 {
			t.Errorf("%s: got %+v, want a little under %v GiB from %s", name, got, c.gib, c.limit)
		}
	}
	if got := leastRoom(fstest.MapFS{}); got.bytes != math.MaxInt64 {
		t.Errorf("another system has %+v", got)
	}
}

func TestWhatDoesNotFitIsAnError(t *testing.T) {
	defer func(real fs.FS) { system = real }(system)
	system = linux("proc/meminfo", "MemAvailable: 16384 kB\n")
	grow := func(n int) (err error) {
		defer Recover(&err)
		Grow(nil, n)
		return nil
	}
	if err := grow(5 << 20); !strings.Contains(fmt.Sprint(err), "20 MiB more are needed, and the machine leaves 15") {
		t.Errorf("20 MiB: got %v", err)
	}
	for range 3 {
		if err := grow(3 << 20); err != nil {
			t.Errorf("12 MiB: got %v", err)
		}
	}
}

func TestOtherPanicsGoOn(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "mistake" {
			t.Errorf("got %v", cause)
		}
	}()
	defer Recover(new(error))
	panic("mistake")
}
