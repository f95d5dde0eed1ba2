package train

import (
	"fmt"

	"github.com/gestalt/gestalt/internal/memory"
	"github.com/gestalt/gestalt/nn"
)

// Afford reports a model that is too large to train, without building it. Settings
// that are each in range can multiply to more than any machine holds.
func Afford[M any, C nn.Config](build func(nn.Scope, C) M, config C) error {
	weights := nn.Outline(func(s nn.Scope) { build(s, config) }).Count()
	// A checkpoint has Adam's two moments of each weight, and a step also its gradient.
	if int64(3*4*weights) > nn.MaxArchiveBytes {
		return fmt.Errorf("the model has %d parameters, so its checkpoints would be over the limit of %d GiB", weights, nn.MaxArchiveBytes>>30)
	}
	if err := memory.Check(4 * weights); err != nil {
		return fmt.Errorf("the model has %d parameters: %w", weights, err)
	}
	return nil
}
