package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/internal/textfile"
)

// pinFlags name the pieces that compose must leave where they are.
type pinFlags struct {
	Pin  string `placeholder:"FILE" help:"Keep a figure's pieces and complete the rest: JSON as from --json, or an SVG of one tangram."`
	Keep []int  `placeholder:"I,J" help:"Keep only these pieces of the --pin file, counting from 1."`
}

func (p pinFlags) pinned() ([]tangram.Polygon, error) {
	if p.Pin == "" {
		if p.Keep != nil {
			return nil, errors.New("--keep needs --pin")
		}
		return nil, nil
	}
	pieces, err := readPieces(p.Pin)
	if err == nil && p.Keep == nil && len(pieces) == tangram.Pieces {
		err = fmt.Errorf("%s: holds a whole tangram; choose some of its pieces, as in --keep 1,2,3", p.Pin)
	}
	if err != nil || p.Keep == nil {
		return pieces, err
	}
	var kept []tangram.Polygon
	for _, number := range slices.Compact(slices.Sorted(slices.Values(p.Keep))) {
		if number < 1 || number > len(pieces) {
			return nil, fmt.Errorf("--keep %d: %s has pieces 1 to %d", number, p.Pin, len(pieces))
		}
		kept = append(kept, pieces[number-1])
	}
	return kept, nil
}

// readPieces takes the first figure of a JSON file, or the legal figure nearest to a drawing.
func readPieces(path string) ([]tangram.Polygon, error) {
	if strings.EqualFold(filepath.Ext(path), ".svg") {
		drawing, err := kilogram.ReadSVG(path)
		if err != nil {
			return nil, err
		}
		snapped, figure := tangram.Snap(drawing.Figure), make(env.Figure, tangram.Pieces)
		for i, source := range snapped.Source {
			figure[source] = snapped.State.Piece(i)
		}
		return tangram.Polygons(figure), nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var first composition
	if err := json.NewDecoder(bytes.NewReader(text)).Decode(&first); err != nil || len(first.Pieces) == 0 {
		return nil, fmt.Errorf(`%s: want JSON with "pieces", as compose --json writes it: %w`, path, cmp.Or(err, errors.New("it has none")))
	}
	return first.Pieces, nil
}
