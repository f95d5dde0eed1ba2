package nn_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

func TestArchivesReadEveryFloatThatPythonWrites(t *testing.T) {
	a, err := nn.ReadArchive("testdata/types.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	want := []float32{0, -1.5, 0x1p-24, 49152, 0.09375, float32(math.Inf(-1))}
	for _, name := range []string{"F16", "BF16", "F32", "F64"} {
		if got, err := a.Floats(name, tensor.Shape{2, 3}); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
	if got, err := a.Floats("scalar", nil); !slices.Equal(got, []float32{2.5}) {
		t.Errorf("the scalar is %v, %v", got, err)
	}
	if _, err := a.Floats("I64", tensor.Shape{1}); err == nil {
		t.Error("integers were read as floats")
	}
}

type toyConfig struct{ Width int }

func (c toyConfig) Validate() error { return nn.Within("width", c.Width, 1, 1<<30) }

func newToy(s nn.Scope, c toyConfig) *nn.Linear {
	s.Param("temperature", nn.Normal(1))
	return nn.NewLinear(s.In("layer"), c.Width, 2)
}

// toyFile returns the bytes of a model file after an edit, and the weights before it.
func toyFile(t *testing.T, edit func(*nn.Archive)) ([]byte, nn.Params) {
	s := nn.NewScope(cpu, seeded())
	newToy(s, toyConfig{3})
	a, err := nn.NewModelArchive("toy", toyConfig{3}, s.Params())
	if err != nil {
		t.Fatal(err)
	}
	edit(a)
	var file bytes.Buffer
	if err := a.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), s.Params()
}

func loadToy(file []byte) (nn.Params, error) {
	a, err := nn.ParseArchive("toy.safetensors", file)
	if err != nil {
		return nil, err
	}
	_, params, err := nn.Load(a, cpu, "toy", newToy)
	return params, err
}

func TestModelsLoadWholeOrNotAtAll(t *testing.T) {
	file, saved := toyFile(t, func(*nn.Archive) {})
	loaded, err := loadToy(file)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range saved {
		reference.Close(t, p.Name, loaded[i].Value, p.Value, 0)
	}
	for size := range file {
		if _, err := loadToy(file[:size]); err == nil || !strings.HasPrefix(err.Error(), "toy.safetensors: truncated") {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestWrongModelsAreNamedWithTheCause(t *testing.T) {
	set := func(key, value string) func(*nn.Archive) {
		return func(a *nn.Archive) { a.Metadata["gestalt."+key] = value }
	}
	for want, edit := range map[string]func(*nn.Archive){
		"not a Gestalt model":                         func(a *nn.Archive) { clear(a.Metadata) },
		"format 99 is newer":                          set("version", "99"),
		`holds a "clip" model, want toy`:              set("kind", "clip"),
		`unknown field "Depth"`:                       set("config", `{"Depth": 1}`),
		"width is 0":                                  set("config", `{}`),
		"weight has shape [3 2], want [1000000000 2]": set("config", `{"Width": 1000000000}`),
		"no tensor temperature": func(a *nn.Archive) {
			empty := nn.NewArchive()
			empty.Metadata = a.Metadata
			*a = *empty
		},
		"no place for 1 of its tensors": func(a *nn.Archive) { a.Put("spare", tensor.New(cpu, tensor.Float32, 2)) },
		"temperature holds NaN":         func(a *nn.Archive) { a.Put("temperature", tensor.FromFloats(cpu, []float32{float32(math.NaN())})) },
	} {
		file, _ := toyFile(t, edit)
		if _, err := loadToy(file); err == nil || !strings.HasPrefix(err.Error(), "toy.safetensors: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the file's name and %q", err, want)
		}
	}
}
