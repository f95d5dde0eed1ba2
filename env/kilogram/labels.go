package kilogram

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/internal/words"
)

// Label is what one person saw in a figure, as [Normalize] leaves it.
type Label struct {
	Whole string                 // such as "dog"
	Parts [tangram.Pieces]string // such as "tail", for each piece of the Figure
}

// Normalize reduces text to lower-case words of letters and digits, without
// accents or apostrophes, with one space between them.
func Normalize(text string) string { return strings.Join(words.Split(text), " ") }

// annotation is a label as a file has it, with the parts by piece id.
type annotation struct {
	Whole string
	Piece map[string]string
}

// annotations decodes one figure's entry in either schema: the older list, or
// the current object.
type annotations []annotation

func (a *annotations) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*[]annotation)(a))
	}
	var current struct {
		Annotations []struct {
			Whole struct{ WholeAnnotation string }
			Part  map[string]string
		}
	}
	err := json.Unmarshal(data, &current)
	for _, c := range current.Annotations {
		*a = append(*a, annotation{c.Whole.WholeAnnotation, c.Part})
	}
	return err
}

// labels leaves out the annotations that hold no word.
func (a annotations) labels(pieceIDs []string) (labels []Label, err error) {
	for _, raw := range a {
		for _, id := range slices.Sorted(maps.Keys(raw.Piece)) {
			if !slices.Contains(pieceIDs, id) {
				return nil, fmt.Errorf("no piece has the id %.20q, to which its labels refer; save the file with its ids kept", id)
			}
		}
		label := Label{Whole: Normalize(raw.Whole)}
		for i, id := range pieceIDs {
			label.Parts[i] = Normalize(raw.Piece[id])
		}
		if label.Whole != "" {
			labels = append(labels, label)
		}
	}
	return labels, nil
}

// parseTable decodes a JSON object, saying what it should have held if it does not.
func parseTable[V annotations | []string](what string) func([]byte) (map[string]V, error) {
	return func(data []byte) (map[string]V, error) {
		var table map[string]V
		err := json.Unmarshal(data, &table)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("not KiloGram's %s: unexpected %s", what, wrong.Value)
		} else if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:malformed.Offset], []byte("\n")), err)
		}
		return table, err
	}
}
