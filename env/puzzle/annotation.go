package puzzle

import (
	"fmt"
	"slices"
)

// An Annotation is a named array that describes a problem, such as its rules.
// It is written to an npz file for other programs; the readers here skip it.
type Annotation struct {
	name string
	array
}

// Flags returns an array of uint8, given row by row.
func Flags(name string, values []uint8, shape ...int) Annotation {
	return newAnnotation(name, array{'u', 1, shape, values})
}

// Words returns an array of byte strings, given row by row.
func Words(name string, words []string, shape ...int) Annotation {
	width := 1
	for _, word := range words {
		width = max(width, len(word))
	}
	padded := make([]byte, width*len(words))
	for i, word := range words {
		copy(padded[i*width:], word)
	}
	return newAnnotation(name, array{'S', width, shape, padded})
}

// RuleFlags returns a table with a row of flags for each rule, under the given
// name, and "meta_target", the OR of its rows, as RAVEN and PGM both have them.
func RuleFlags(name string, table []uint8, columns int) []Annotation {
	union := make([]uint8, columns)
	for flags := range slices.Chunk(table, columns) {
		for i, flag := range flags {
			union[i] |= flag
		}
	}
	return []Annotation{Flags(name, table, len(table)/columns, columns), Flags("meta_target", union, columns)}
}

func newAnnotation(name string, a array) Annotation {
	elements := 1
	for _, n := range a.shape {
		elements *= n
	}
	if elements != a.len() {
		panic(fmt.Sprintf("puzzle: %s has %d elements for shape %v", name, a.len(), a.shape))
	}
	return Annotation{name, a}
}
