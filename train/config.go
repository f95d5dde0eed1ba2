package train

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/gestalt/gestalt/internal/textfile"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/train/runs"
)

// Configure returns the chosen preset, overridden by the options' config file.
//
// A run that resumes with its own config.toml takes nothing from the preset. So a
// setting that is newer than the run is zero, which must mean what was done before it.
func Configure[C nn.Config](o Options, presets map[string]C) (C, error) {
	preset := cmp.Or(o.Preset, "default")
	config, ok := presets[preset]
	if !ok {
		return config, fmt.Errorf("no preset %q; choose from %s", preset, strings.Join(slices.Sorted(maps.Keys(presets)), ", "))
	}
	if o.ConfigFile == "" {
		return config, config.Validate()
	}
	text, err := textfile.Read(o.ConfigFile)
	if err != nil {
		return config, err
	}
	if o.resumesWith(text) {
		clearSettings(reflect.ValueOf(&config).Elem())
	}
	err = explain(toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config))
	if err == nil {
		err = config.Validate()
	}
	if err != nil {
		return config, fmt.Errorf("%s: %w", o.ConfigFile, err)
	}
	return config, nil
}

// resumesWith reports whether a config is the very one that the run to be resumed wrote.
func (o Options) resumesWith(config []byte) bool {
	_, err := runs.ReadIdentity(o.Out)
	return o.Resume && err == nil && holds(filepath.Join(o.Out, runs.ConfigFile), config)
}

// clearSettings zeroes all that TOML can set.
func clearSettings(config reflect.Value) {
	for field, value := range config.Fields() {
		switch {
		case field.Tag.Get("toml") == "-" || !field.IsExported() && !field.Anonymous:
		case value.Kind() == reflect.Struct:
			clearSettings(value)
		default:
			value.SetZero()
		}
	}
}

// wrongType matches an error that would name our Go types, which mean nothing to its reader.
var wrongType = regexp.MustCompile(`cannot decode TOML (.+) into struct field \S+ of type (\S+)`)

// explain adds the line and the key, which TOML errors leave out of their text.
func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %s", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		if types := wrongType.FindStringSubmatch(err.Error()); types != nil {
			return fmt.Errorf("line %d: the value is a TOML %s, want %s", line, types[1], types[2])
		}
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// ChooseMethod returns the options' method, or the first of the recipe's if none was given.
func (o Options) ChooseMethod(methods ...string) (string, error) {
	if method := cmp.Or(o.Method, methods[0]); slices.Contains(methods, method) {
		return method, nil
	}
	return "", fmt.Errorf("no method %q; choose from %s", o.Method, strings.Join(methods, ", "))
}
