package pgm

import (
	"fmt"
	"slices"
	"strings"
)

// The checker reads panels into sorted lists and rules from their names, so it
// shares no logic with the generator.

var attributeNames = []string{"shape size", "shape color", "shape type", "shape number", "shape position", "line color", "line type"}

func read(p Panel, attribute string) []int {
	found := map[string][]int{}
	note := func(name string, level int) { found[name] = append(found[name], level) }
	for slot, s := range p.Shapes {
		if s.Present {
			note("shape size", int(s.Size))
			note("shape color", int(s.Color))
			note("shape type", int(s.Type))
			note("shape position", slot)
		}
	}
	note("shape number", len(found["shape position"]))
	for kind, l := range p.Lines {
		if l.Present {
			note("line color", int(l.Color))
			note("line type", kind)
		}
	}
	slices.Sort(found[attribute])
	return slices.Compact(found[attribute])
}

func parts(r Rule) (attribute, relation string) {
	words := strings.Fields(r.String())
	return words[0] + " " + words[1], words[2]
}

func rowObeys(attribute, relation string, row ...Panel) bool {
	a, b, c := read(row[0], attribute), read(row[1], attribute), read(row[2], attribute)
	if relation == "progression" {
		return len(a) == 1 && len(b) == 1 && len(c) == 1 && a[0] < b[0] && c[0]-b[0] == b[0]-a[0]
	}
	for level := range 10 {
		inA, inB := slices.Contains(a, level), slices.Contains(b, level)
		if slices.Contains(c, level) != map[string]bool{"XOR": inA != inB, "OR": inA || inB, "AND": inA && inB}[relation] {
			return false
		}
	}
	return !slices.Equal(a, b)
}

func matrixObeys(p Problem, last Panel) bool {
	m := append(slices.Clone(p.Context), last)
	for _, attribute := range attributeNames {
		differs := func(other Panel) bool { return !slices.Equal(read(other, attribute), read(m[0], attribute)) }
		if differs(last) && !slices.ContainsFunc(p.Context, differs) {
			return false
		}
	}
	if p.ByColumns {
		m = []Panel{m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]}
	}
	for _, rule := range p.Rules {
		attribute, relation := parts(rule)
		union := func(row []Panel) (values []string) {
			for _, panel := range row {
				values = append(values, fmt.Sprint(read(panel, attribute)))
			}
			slices.Sort(values)
			return values
		}
		for row := range slices.Chunk(m, 3) {
			if relation == "consistent_union" && !slices.Equal(union(row), union(m[:3])) ||
				relation != "consistent_union" && !rowObeys(attribute, relation, row...) {
				return false
			}
		}
	}
	return true
}

// relationsIn names the relations that a row shows on any attribute.
func relationsIn(row ...Panel) (relations []string) {
	for _, attribute := range attributeNames {
		for _, relation := range []string{"progression", "XOR", "OR", "AND"} {
			isSet := attribute == "shape position" || attribute == "line type"
			meaningless := relation == "progression" && isSet || relation != "progression" && attribute == "shape number"
			if !meaningless && rowObeys(attribute, relation, row...) {
				relations = append(relations, relation)
			}
		}
	}
	return relations
}
