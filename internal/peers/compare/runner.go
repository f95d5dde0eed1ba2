//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/gestalt/gestalt/kernels"
)

const (
	peersFolder = "internal/peers"
	turnSeconds = "1"
)

// tuned is the best environment known for each side.
var tuned = []string{
	"GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4294967296:glibc.malloc.hugetlb=1",
	"GOGC=25", // as in cmd/train
	"CGO_ENABLED=0",
}

type runner struct {
	python string
	rounds int
	folder string // for binaries
}

// A turn is one process's measurement.
type turn struct {
	Seconds  float64 `json:"seconds"`
	FLOPs    float64 `json:"flops"`
	PeakMB   float64 `json:"peak_rss_mb"`
	ImportMB float64 `json:"import_rss_mb"`
	Version  string  `json:"version"`
}

// A result is each side's median turn.
type result struct {
	contest
	ours, theirs turn
}

// limits are the machine's FLOP/s by precision, and bytes/s by level of memory.
type limits map[string]float64

func command(env []string, name string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(name, arguments...)
	// Settings that steer OpenBLAS to older kernels would handicap the peer.
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	cmd.Env, cmd.Stderr = slices.Concat(inherited, tuned, env), os.Stderr
	return cmd
}

func (r *runner) limits() (l limits, err error) {
	binary := filepath.Join(r.folder, "peak")
	if err := command(nil, "cc", "-O2", "-march=native", "-pthread", filepath.Join(peersFolder, "peak.c"), "-o", binary).Run(); err != nil {
		return nil, fmt.Errorf("compiling peak.c: %w", err)
	}
	output, err := command(nil, binary, strconv.Itoa(kernels.Threads())).Output()
	if err == nil {
		err = json.Unmarshal(output, &l)
	}
	return l, err
}

// hold runs a contest. The peer tries all its tunings first, and keeps the fastest.
func (r *runner) hold(c contest) (result, error) {
	tuning, best := c.tunings[0], turn{}
	for i := 0; i < len(c.tunings) && len(c.tunings) > 1; i++ {
		trial, err := r.theirTurn(c, c.tunings[i])
		if err != nil {
			return result{}, err
		}
		if i == 0 || trial.Seconds < best.Seconds {
			tuning, best = c.tunings[i], trial
		}
	}
	var ours, theirs []turn
	for range r.rounds {
		our, ourErr := r.ourTurn(c)
		their, theirErr := r.theirTurn(c, tuning)
		if err := cmp.Or(ourErr, theirErr); err != nil {
			return result{}, err
		}
		ours, theirs = append(ours, our), append(theirs, their)
	}
	return result{c, median(ours), median(theirs)}, nil
}

func median(turns []turn) turn {
	slices.SortFunc(turns, func(a, b turn) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return turns[len(turns)/2]
}

var nanoseconds = regexp.MustCompile(`([0-9.]+) ns/op`)

func (r *runner) ourTurn(c contest) (turn, error) {
	binary := filepath.Join(r.folder, c.pkg+".test")
	if _, err := os.Stat(binary); err != nil {
		if err := command(nil, "go", "test", "-c", "-o", binary, "./"+c.pkg).Run(); err != nil {
			return turn{}, err
		}
	}
	exactly := "^Benchmark" + strings.ReplaceAll(c.benchmark, "/", "$/^") + "$"
	env := append([]string{fmt.Sprint("GOMAXPROCS=", c.threads)}, c.env...)
	cmd := command(env, binary, "-test.run=^$", "-test.bench="+exactly, "-test.benchtime="+turnSeconds+"s")
	output, err := cmd.Output()
	match := nanoseconds.FindSubmatch(output)
	if err != nil || match == nil {
		return turn{}, fmt.Errorf("benchmark %s gave no time (%v): %s", c.benchmark, err, output)
	}
	ns, err := strconv.ParseFloat(string(match[1]), 64)
	return turn{Seconds: ns / 1e9, PeakMB: float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}, err
}

func (r *runner) theirTurn(c contest, tuning string) (t turn, err error) {
	arguments := strings.Fields(c.peer + " --seconds " + turnSeconds + " " + tuning)
	if c.againstTorch() {
		arguments = append(arguments, "--threads", strconv.Itoa(c.threads))
	}
	arguments[0] = filepath.Join(peersFolder, arguments[0])
	output, err := command(c.env, r.python, arguments...).Output()
	if err != nil {
		return t, fmt.Errorf("%s %s: %w", r.python, strings.Join(arguments, " "), err)
	}
	err = json.Unmarshal(output, &t)
	return t, err
}
