package pretrained

import (
	_ "embed" // for the weights

	"github.com/gestalt/gestalt/nn"
)

//go:embed solver.safetensors
var solver []byte

// Solver returns the model file that "train ucgs" makes with its default preset.
func Solver() (*nn.Archive, error) { return nn.ParseArchive("the embedded solver", solver) }
