//go:build nocuda || !linux || !(amd64 || arm64)

package driver

import "fmt"

// Open fails, since this build cannot load the driver.
func Open() (Driver, error) {
	return nil, fmt.Errorf("%w can be loaded: that needs Linux on amd64 or arm64, and a build without the nocuda tag", ErrUnavailable)
}
