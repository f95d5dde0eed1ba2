// Package picture draws figures and packings for people to look at. Each format
// takes any number of scenes: one makes a picture, and several a contact sheet.
package picture

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gestalt/gestalt/env"
)

// Scene is one figure to draw.
type Scene struct {
	Layout  env.Layout // the pieces, in the order of assembly
	Region  env.Box    // drawn behind the pieces, unless it is empty
	Caption string     // written underneath, on one line
}

// Writer is a format: [SVG], [PNG] or [GIF].
type Writer func(w io.Writer, scenes ...Scene) error

// WriterFor returns the format that a file name asks for.
func WriterFor(path string) (Writer, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".svg":
		return SVG, nil
	case ".png":
		return PNG, nil
	case ".gif":
		return GIF, nil
	}
	return nil, fmt.Errorf("%s: a picture's name must end in .svg, .png or .gif", path)
}

// Save writes scenes to a file, in the format that its name asks for.
func Save(path string, scenes ...Scene) error {
	write, err := WriterFor(path)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := write(&encoded, scenes...); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}
