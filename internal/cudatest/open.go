package cudatest

import (
	"errors"
	"os"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/cuda/driver"
	"github.com/gestalt/gestalt/internal/testenv"
)

// RequireVariable, if set in the environment, makes a missing GPU a failure.
const RequireVariable = "GESTALT_REQUIRE_GPU"

// realDriver fails the test if there must be one and is not.
func realDriver(t testing.TB) (driver.Driver, error) {
	t.Helper()
	gpu, err := driver.Open()
	if err != nil && os.Getenv(RequireVariable) != "" {
		t.Fatal(err)
	}
	return gpu, err
}

// Driver returns the GPU, or failing that a [Simulator].
func Driver(t testing.TB) driver.Driver {
	t.Helper()
	gpu, err := realDriver(t)
	if err != nil {
		if !errors.Is(err, driver.ErrUnavailable) {
			t.Log("using the interpreter:", err)
		}
		gpu = NewSimulator()
	}
	return gpu
}

// Open returns a device on [Driver], for the length of a test.
func Open(t testing.TB) *cuda.Device {
	t.Helper()
	return OpenOn(t, Driver(t))
}

// OpenReal is [Open], but skips the test if there is no GPU.
func OpenReal(t testing.TB) *cuda.Device {
	t.Helper()
	gpu, err := realDriver(t)
	testenv.Needs(t, err)
	return OpenOn(t, gpu)
}

// OpenOn is [Open] on a given driver.
func OpenOn(t testing.TB, gpu driver.Driver) *cuda.Device {
	t.Helper()
	return OpenWith(t, cuda.OpenOn, gpu)
}

// OpenWith is [OpenOn] by a given function.
func OpenWith(t testing.TB, open func(driver.Driver) (*cuda.Device, error), gpu driver.Driver) *cuda.Device {
	t.Helper()
	device, err := open(gpu)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	return device
}
