package train

import (
	"io"

	"github.com/gestalt/gestalt/nn"
)

// Restore loads a checkpoint as if its checksum were right, and returns the stage and step.
func Restore(r Recipe, a *nn.Archive) (stage, step int, err error) {
	l := &loop{Options: Options{Team: alone{}, Progress: io.Discard}, Recipe: r}
	err = l.restore(a)
	return l.Stage, l.Step, err
}
