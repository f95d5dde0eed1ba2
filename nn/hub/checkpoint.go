package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/gestalt/gestalt/internal/hubcache"
	"github.com/gestalt/gestalt/internal/textfile"
	"github.com/gestalt/gestalt/nn"
)

// A checkpoint is a model's files, while they are being read.
type checkpoint struct {
	name    string
	file    func(name string) (path string, err error)
	numbers int // the fewest weights that its configuration calls for
}

func openCheckpoint(ctx context.Context, name string, progress io.Writer, family string) (*checkpoint, error) {
	files, err := hubcache.Open(name, progress)
	if err != nil {
		return nil, err
	}
	c := &checkpoint{name: name, file: func(name string) (string, error) { return files.File(ctx, name) }}
	var config struct {
		Family string `json:"model_type"`
	}
	if err := c.read("config.json", &config); err != nil {
		return nil, err
	} else if config.Family != family {
		return nil, fmt.Errorf("%s: its model_type is %q, want %q", name, config.Family, family)
	}
	return c, nil
}

func (c *checkpoint) content(name string) ([]byte, error) {
	path, err := c.file(name)
	if err != nil {
		return nil, err
	}
	return textfile.Read(path)
}

// read decodes a JSON file over the defaults that value points to.
func (c *checkpoint) read(name string, value any) error {
	content, err := c.content(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%s: %s: %w", c.name, name, err)
	}
	return nil
}

// optional forgives a missing file.
func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (c *checkpoint) weights() (archive *nn.Archive, err error) {
	path, err := c.file("model.safetensors")
	if err == nil {
		archive, err = nn.ReadArchive(path)
	} else if errors.Is(err, fs.ErrNotExist) {
		if path, older := c.file("pytorch_model.bin"); older == nil {
			archive, err = readPickle(path)
		} else if optional(older) != nil {
			err = older
		}
	}
	if err != nil {
		return nil, err
	}
	held := 0
	for _, name := range archive.Names() {
		held += archive.Shape(name).Size()
	}
	if held < c.numbers { // better said now than after allocating for them
		return nil, fmt.Errorf("%s: config.json calls for at least %d weights, and there are %d", c.name, c.numbers, held)
	}
	return archive, nil
}
