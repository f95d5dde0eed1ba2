package inception

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

func TestLayersMatchPyTorch(t *testing.T) {
	file, tape := reference.Open(t, "layers"), autograd.NewTape(tensor.CPU{}, autograd.Infer)
	x := file.Input(tape, "x")
	file.Expect("max", maxPool(x).Value())
	file.Expect("average", averagePool(x).Value())

	archive, err := nn.ReadArchive("testdata/layers.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"row", "column", "square"} {
		c, err := readConv(archive, tensor.CPU{}, name)
		if err != nil {
			t.Fatal(err)
		}
		file.Expect(name, c.keep(x).Value())
	}
}

func TestAnotherModelIsRefused(t *testing.T) {
	if _, err := Load(t.Context(), tensor.CPU{}, "../hub/testdata/vit", nil); !strings.Contains(fmt.Sprint(err), "not InceptionV3") {
		t.Errorf("got %v", err)
	}
}
