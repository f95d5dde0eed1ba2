// Package picture draws figures and packings for people to look at. Each format
// takes any number of scenes: one makes a picture, and several a contact sheet.
package picture

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/internal/atomicfile"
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

// Save writes scenes to a file, whole or not at all, in the format that its name asks for.
func Save(path string, scenes ...Scene) error {
	write, err := WriterFor(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return write(w, scenes...) })
}
