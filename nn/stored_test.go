package nn_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/testenv"
	"github.com/gestalt/gestalt/nn"
)

// storedModel is the toy in format 1, with weights that count from 1. It must always open.
const storedModel = "testdata/format1.safetensors"

func TestAStoredModelOpens(t *testing.T) {
	a, err := nn.ReadModel(storedModel)
	if err != nil {
		t.Fatal(err)
	}
	model, _, err := nn.Load(a, cpu, "toy", newToy)
	if err != nil {
		t.Fatal(err)
	}
	if got := model.Forward(newTape(autograd.Infer).Input([]float32{100, 10, 1}, 1, 3)).Floats(); !slices.Equal(got, []float32{254, 366}) {
		t.Errorf("got %v", got)
	}
}

func TestLargeFilesAreRefusedUnread(t *testing.T) {
	for want, c := range map[string]struct {
		start string
		size  int64
	}{"not a safetensors file": {"PK\x03\x04", 1 << 33}, "over the limit of 32 GiB": {"\x02\x00\x00\x00\x00\x00\x00\x00{}", 1 << 36}} {
		path := filepath.Join(t.TempDir(), "sparse")
		if err := os.WriteFile(path, []byte(c.start), 0o666); err != nil {
			t.Fatal(err)
		}
		testenv.Needs(t, sparse(path, c.size))
		if _, err := nn.ReadArchive(path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// sparse lengthens a file without using the disk.
func sparse(path string, size int64) error {
	if runtime.GOOS != "linux" {
		return errors.New("files may not be sparse here")
	}
	return os.Truncate(path, size)
}

func FuzzLoadModel(f *testing.F) {
	for _, path := range []string{storedModel, "testdata/types.safetensors"} {
		file, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if a, err := nn.ParseArchive("fuzzed", file); err == nil {
			for _, name := range a.Names() {
				if values, err := a.Floats(name, a.Shape(name)); err == nil && len(values) > len(file) {
					t.Errorf("%s has %d values from %d bytes", name, len(values), len(file))
				}
			}
		}
		if params, err := loadToy(file); err == nil && len(params) != 3 {
			t.Errorf("loaded %d tensors", len(params))
		}
	})
}
