package nn

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gestalt/gestalt/internal/finite"
	"github.com/gestalt/gestalt/tensor"
)

// FormatVersion is the version of the model files that this code writes.
const FormatVersion = 1

// The model files of a run folder: the finished one, and the newest checkpoint.
const (
	ModelFile      = "model.safetensors"
	CheckpointFile = "checkpoint.safetensors"
)

// TrainingPrefix begins the names of what a checkpoint holds besides its model,
// such as the optimiser's state. [Load] passes over them.
const TrainingPrefix = "training/"

// ReadModel reads a model file, or the one in a run folder.
func ReadModel(path string) (*Archive, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, ModelFile)
	}
	return ReadArchive(path)
}

// The metadata of a model file.
const (
	versionKey = "gestalt.version"
	kindKey    = "gestalt.kind"
	configKey  = "gestalt.config"
)

// NewModelArchive returns a file that describes itself: its kind says which
// constructor to call, and its configuration with what.
func NewModelArchive(kind string, config Config, params Params) (*Archive, error) {
	text, err := json.Marshal(config)
	if err != nil {
		return nil, err
	}
	a := NewArchive()
	a.Metadata[versionKey], a.Metadata[kindKey], a.Metadata[configKey] = strconv.Itoa(FormatVersion), kind, string(text)
	for _, p := range params {
		a.Put(p.Name, p.Value)
	}
	return a, nil
}

// Kind returns the kind of a model file, which must be one of those wanted, if any are given.
func (a *Archive) Kind(wanted ...string) (string, error) {
	version, err := strconv.Atoi(a.Metadata[versionKey])
	kind := a.Metadata[kindKey]
	switch {
	case err != nil:
		return "", a.errorf("not a Gestalt model: its metadata has no %s", versionKey)
	case version > FormatVersion:
		return "", a.errorf("model format %d is newer than this program's %d; upgrade Gestalt", version, FormatVersion)
	case len(wanted) > 0 && !slices.Contains(wanted, kind):
		return "", a.errorf("holds a %q model, want %s", kind, strings.Join(wanted, " or "))
	}
	return kind, nil
}

// Load builds the model that a file of the given kind describes.
func Load[M any, C Config](a *Archive, b tensor.Backend, kind string, build func(Scope, C) M) (model M, params Params, err error) {
	if _, err := a.Kind(kind); err != nil {
		return model, nil, err
	}
	var config C
	decoder := json.NewDecoder(strings.NewReader(a.Metadata[configKey]))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&config); err == nil {
		err = config.Validate()
	}
	if err != nil {
		return model, nil, a.errorf("configuration: %w", err)
	}
	if params, err = a.Restore(b, func(s Scope) { model = build(s, config) }); err != nil {
		return model, nil, err
	}
	weights := slices.DeleteFunc(a.Names(), func(name string) bool { return strings.HasPrefix(name, TrainingPrefix) })
	if extra := len(weights) - len(params); extra > 0 {
		return model, nil, a.errorf("its configuration has no place for %d of its tensors", extra)
	}
	return model, params, nil
}

// Restore calls build with a scope whose weights come from the archive. It stops
// at the first that is missing, misshapen or not finite, before allocating for it.
func (a *Archive) Restore(b tensor.Backend, build func(Scope)) (params Params, err error) {
	defer func() {
		if err != nil {
			recover() // that panic was only the way out of build
		}
	}()
	root := Scope{builder: &builder{backend: b, supply: func(name string, _ Init, shape tensor.Shape) *tensor.Tensor {
		var values []float32
		if values, err = a.Floats(name, shape); err == nil && !finite.All(values) {
			err = a.errorf("tensor %s holds NaN or infinity", name)
		}
		if err != nil {
			panic(err)
		}
		return tensor.FromFloats(b, values, shape...)
	}}}
	build(root)
	return root.params, nil
}
