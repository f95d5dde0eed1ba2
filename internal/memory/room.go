package memory

import (
	"io/fs"
	"math"
	"path"
	"runtime/metrics"
	"strconv"
	"strings"
)

// A room is how many more bytes one of the system's limits allows.
type room struct {
	limit string
	bytes int64
}

// leastRoom reads Linux's limits from the root of a file system. Where it finds none, there is no end of room.
func leastRoom(root fs.FS) room {
	least := room{bytes: math.MaxInt64}
	consider := func(limit string, size, used int64) {
		spare := min(size/16, 128<<20) // for all that is allocated without asking
		if left := size - spare - used; size > 0 && left < least.bytes {
			least = room{limit, left}
		}
	}
	machine, process := read(root, "proc/meminfo"), read(root, "proc/self/status")

	if available := machine.number("MemAvailable:"); available > 0 {
		consider("the machine", (available+machine.number("SwapFree:"))<<10, 0)
	}
	// The runtime never gives addresses back, but it uses them again.
	consider("ulimit -v", read(root, "proc/self/limits").number("Max address space"), process.number("VmSize:")<<10-idleHeap())
	// A group's own count of its use includes the page cache, which would give way.
	for _, file := range groupLimits(root) {
		consider("the control group", read(root, file).number(""), process.number("VmRSS:")<<10)
	}
	return least
}

// groupLimits lists the files that may limit the process's control group, or one above it.
func groupLimits(root fs.FS) (files []string) {
	for line := range strings.Lines(string(read(root, "proc/self/cgroup"))) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(rest, ":")
		name, limits := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller] // versions 2 and 1
		for ; limits; group = path.Dir(group) {
			files, limits = append(files, path.Join("sys/fs/cgroup", controller, group, name)), len(group) > 1
		}
	}
	return files
}

func idleHeap() int64 {
	idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	return int64(idle[0].Value.Uint64() + idle[1].Value.Uint64())
}

// A report is the text of one of the kernel's files, or empty if it cannot be read.
type report string

func read(root fs.FS, name string) report {
	text, _ := fs.ReadFile(root, name)
	return report(text)
}

// number returns the one that follows a label. It is 0 if there is none, as for "max" or "unlimited".
func (r report) number(label string) int64 {
	_, rest, _ := strings.Cut(string(r), label)
	for word := range strings.FieldsSeq(rest) {
		n, _ := strconv.ParseInt(word, 10, 64)
		return n
	}
	return 0
}
