package kilogram

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/internal/textfile"
)

// ownLabels marks a folder of someone's own drawings. Each of its lines has a
// drawing's file name and then one or more labels.
const ownLabels = "labels.csv"

// loadOwn reads such a folder. A tenth of the figures, and at least one, goes
// to each of the development and held-out splits, by a hash of its name.
func loadOwn(dir string) (*Dataset, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var examples []Example
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".svg") && name[0] != '.' {
			drawing, err := ReadSVG(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			examples = append(examples, Example{ID: name[:len(name)-len(".svg")], Drawing: drawing})
		}
	}
	path := filepath.Join(dir, ownLabels)
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if err := label(examples, text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(examples) < 3 {
		return nil, fmt.Errorf("%s: %d drawings, and the three splits need one each", dir, len(examples))
	}
	hash := func(e Example) uint32 { return crc32.ChecksumIEEE([]byte(e.ID)) }
	slices.SortStableFunc(examples, func(a, b Example) int { return cmp.Compare(hash(a), hash(b)) })
	tenth := max(1, len(examples)/10)
	return &Dataset{Heldout: examples[:tenth], Development: examples[tenth : 2*tenth], Train: examples[2*tenth:]}, nil
}

// label gives every example its labels from a table, which may have a heading.
func label(examples []Example, table []byte) error {
	byName := map[string]*Example{}
	for i, e := range examples {
		byName[e.ID] = &examples[i]
	}
	reader := csv.NewReader(bytes.NewReader(table))
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, true
	if i := bytes.IndexAny(table, ",;\t"); i >= 0 { // spreadsheets save any of these
		reader.Comma = rune(table[i])
	}
	for first := true; ; first = false {
		fields, err := reader.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		name := strings.TrimSpace(fields[0])
		isFile := strings.EqualFold(filepath.Ext(name), ".svg")
		if isFile {
			name = name[:len(name)-len(".svg")]
		}
		switch e := byName[name]; {
		case e != nil:
			for _, field := range fields[1:] {
				if whole := Normalize(field); whole != "" {
					e.Labels = append(e.Labels, Label{Whole: whole})
				}
			}
		case first && !isFile, strings.TrimSpace(strings.Join(fields, "")) == "":
		default:
			line, _ := reader.FieldPos(0)
			return fmt.Errorf("line %d: the folder has no drawing %.60q", line, fields[0])
		}
	}
	if i := slices.IndexFunc(examples, func(e Example) bool { return e.Labels == nil }); i >= 0 {
		return fmt.Errorf("no label for the drawing %q", examples[i].ID)
	}
	return nil
}
