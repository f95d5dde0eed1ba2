//go:build hub

package inception

import (
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

// TestPublishedModel downloads about 100 MB, unless the cache has it.
func TestPublishedModel(t *testing.T) {
	m, err := Load(t.Context(), tensor.CPU{}, Published, nil)
	if err != nil {
		t.Fatal(err)
	}
	pixels := make([]float32, Side*Side*3)
	for i := range pixels {
		pixels[i] = float32(i*i/100_003%256) / 255
	}
	features := m.Forward(autograd.NewTape(tensor.CPU{}, autograd.Infer).Input(pixels, 1, Side, Side, 3))
	reference.Close(t, "features", features.Value(), reference.Open(t, "published").Tensor("features"), 1e-4)
}
