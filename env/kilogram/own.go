package kilogram

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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
		if id, isSVG := cutSVG(entry.Name()); isSVG && entry.Name()[0] != '.' {
			drawing, err := ReadSVG(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			examples = append(examples, Example{ID: id, Drawing: drawing})
		}
	}
	path := filepath.Join(dir, ownLabels)
	rows, err := textfile.ReadTable(path)
	if err != nil {
		return nil, err
	}
	if err := label(examples, rows); err != nil {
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

// label gives every example its labels from a table, which may have a title and headings.
func label(examples []Example, rows []textfile.Row) error {
	// A file's name may be typed in another case, and macOS stores its accents apart.
	fold := func(name string) string { return norm.NFC.String(strings.ToLower(name)) }
	exact, folded := map[string]*Example{}, map[string]*Example{}
	for i, e := range examples {
		exact[e.ID], folded[fold(e.ID)] = &examples[i], &examples[i]
	}
	heading := true
	for _, row := range rows {
		name, isFile := cutSVG(row.Cells[0])
		e := cmp.Or(exact[name], folded[fold(name)])
		if heading = heading && e == nil && !isFile; heading {
			continue
		} else if e == nil {
			return fmt.Errorf("line %d: the folder has no drawing %.60q", row.Line, row.Cells[0])
		}
		for _, cell := range row.Cells[1:] {
			if whole := Normalize(cell); whole != "" {
				e.Labels = append(e.Labels, Label{Whole: whole})
			}
		}
	}
	if heading {
		return errors.New("no line begins with the name of a drawing")
	}
	if i := slices.IndexFunc(examples, func(e Example) bool { return e.Labels == nil }); i >= 0 {
		return fmt.Errorf("no label for the drawing %q", examples[i].ID)
	}
	return nil
}

func cutSVG(name string) (id string, found bool) {
	if extension := filepath.Ext(name); strings.EqualFold(extension, ".svg") {
		return strings.TrimSuffix(name, extension), true
	}
	return name, false
}
