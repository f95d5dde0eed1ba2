package device

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/kernels"
)

// A Report says what this machine can compute on.
type Report struct {
	CPU       string   `json:"cpu"`
	Path      string   `json:"kernels"`
	Paths     []string `json:"available_kernels"`
	Threads   int      `json:"threads"`
	Driver    string   `json:"driver"`     // and its GPU, or why it cannot be used
	SelfCheck string   `json:"self_check"` // "passed", "not run", or what went wrong
	Auto      string   `json:"auto"`       // what --device auto chooses
}

// Examine opens the GPU, if there is one, and closes it again.
func Examine() (Report, error) { return examine(driver.Open) }

func examine(openDriver func() (driver.Driver, error)) (Report, error) {
	path, err := kernels.Path()
	if err != nil {
		return Report{}, err
	}
	r := Report{CPU: cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH), Path: path, Paths: kernels.Paths(), Threads: kernels.Threads(), SelfCheck: "not run", Auto: "cpu"}
	gpu, err := openDriver()
	if err != nil {
		r.Driver = err.Error()
		return r, nil
	}
	r.Driver = gpu.Info().String()
	device, err := cuda.OpenOn(gpu)
	if err != nil {
		r.SelfCheck = err.Error()
		return r, nil
	}
	r.SelfCheck, r.Auto = "passed", "cuda"
	return r, device.Close()
}

func (r Report) String() string {
	return fmt.Sprintf(`CPU            %s, %d threads
CPU kernels    %s (of %s)
GPU driver     %s
GPU self-check %s
--device auto  %s`, r.CPU, r.Threads, r.Path, strings.Join(r.Paths, ", "), r.Driver, r.SelfCheck, r.Auto)
}
