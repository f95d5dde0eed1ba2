package device

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/internal/cudatest"
)

var errAbsent, errOld = fmt.Errorf("%w (no such file)", driver.ErrUnavailable), errors.New("the driver is too old")

func TestChoices(t *testing.T) {
	gpu := cudatest.OpenOn(t, cudatest.NewSimulator())
	for _, c := range []struct {
		device, precision string
		problem           error
		want              string // the start of the backend's name, or of the error
		atOnce, atOutput  string // how standard error ends
	}{
		{"auto", "tf32", nil, "cuda (PTX interpreter, tf32)", "", "using cuda (PTX interpreter, tf32): the GPU passed its self-check\n"},
		{"auto", "tf32", errAbsent, "cpu", "", "threads): no NVIDIA driver\n"},
		{"auto", "fp32", errOld, "cpu", "too old\n", "too old\n"},
		{"cpu", "bf16", nil, "cpu", "", ""},
		{"cuda", "bf16", nil, "cuda (PTX interpreter, bf16)", "", ""},
		{"cuda", "fp32", errAbsent, "--device cuda: no NVIDIA driver (no such file)", "", ""},
		{"cuda", "fp32", errOld, "--device cuda: the driver is too old", "", ""},
	} {
		var messages strings.Builder
		expect := func(end string) {
			if got := messages.String(); !strings.HasSuffix(got, end) || strings.Count(got, "\n") != strings.Count(end, "\n") {
				t.Errorf("%+v said %q", c, got)
			}
		}
		f := Flags{Device: c.device, Precision: c.precision}
		backend, err := f.open(func() (*cuda.Device, error) { return gpu, c.problem }, &messages)
		got := fmt.Sprint(err)
		if err == nil {
			got = backend.Name()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
		expect(c.atOnce)
		f.Announce()
		f.Announce()
		expect(c.atOutput)
	}
}

func TestReports(t *testing.T) {
	full := cudatest.NewSimulator()
	full.Memory = 1 << 20
	for _, c := range []struct {
		gpu                 driver.Driver
		problem             error
		driver, check, auto string
	}{
		{cudatest.NewSimulator(), nil, "CUDA 12.4", "passed", "cuda"},
		{full, nil, "1 MiB free", "out of memory", "cpu"},
		{nil, errOld, "too old", "not run", "cpu"},
	} {
		r, err := examine(func() (driver.Driver, error) { return c.gpu, c.problem })
		if err != nil || !strings.Contains(r.Driver, c.driver) || !strings.Contains(r.SelfCheck, c.check) || r.Auto != c.auto || r.Path == "" {
			t.Errorf("got %+v, %v; want %+v", r, err, c)
		}
	}
}
