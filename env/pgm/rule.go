package pgm

import (
	"math/bits"
	"slices"
	"strings"
)

// An Attribute is something about a panel that a rule can govern. Its value is
// a set: the sizes that occur, the slots that are filled, and so on.
type Attribute uint8

// The attributes.
const (
	ShapeSize Attribute = iota
	ShapeColor
	ShapeType
	ShapeNumber
	ShapePosition
	LineColor
	LineType
	numAttributes
)

// A Relation ties together the values of three panels in a line.
type Relation uint8

// The relations.
const (
	Progression     Relation = iota // one level, rising by equal steps
	XOR                             // the third has what only one of the others has
	OR                              // the third has what either has
	AND                             // the third has what both have
	ConsistentUnion                 // each line has the same three values, in any order
	constant                        // the whole matrix has one value
)

// A Rule is a relation on an attribute.
type Rule struct {
	Attribute Attribute
	Relation  Relation
}

var (
	everyRelation = []Relation{Progression, XOR, OR, AND, ConsistentUnion}
	relationNames = [...]string{"progression", "XOR", "OR", "AND", "consistent_union"}
	attributes    = [numAttributes]struct {
		object, name string
		levels       int
		relations    []Relation
	}{
		ShapeSize:     {"shape", "size", NumSizes, everyRelation},
		ShapeColor:    {"shape", "color", NumColors, everyRelation},
		ShapeType:     {"shape", "type", NumShapeTypes, everyRelation},
		ShapeNumber:   {"shape", "number", NumSlots + 1, []Relation{Progression, ConsistentUnion}},
		ShapePosition: {"shape", "position", NumSlots, []Relation{XOR, OR, AND}},
		LineColor:     {"line", "color", NumColors, everyRelation},
		LineType:      {"line", "type", NumLineTypes, everyRelation[1:]},
	}
)

// String returns the rule in the datasets' words, such as "shape color XOR".
func (r Rule) String() string { return strings.Join(r.words(), " ") }

func (r Rule) words() []string {
	return []string{attributes[r.Attribute].object, attributes[r.Attribute].name, relationNames[r.Relation]}
}

// rulesWith lists the rules that have one of the relations.
func rulesWith(relations ...Relation) (rules []Rule) {
	for attribute := range numAttributes {
		for _, relation := range attributes[attribute].relations {
			if slices.Contains(relations, relation) {
				rules = append(rules, Rule{attribute, relation})
			}
		}
	}
	return rules
}

func (a Attribute) sameObject(b Attribute) bool { return attributes[a].object == attributes[b].object }

// overlaps reports whether two attributes cannot be chosen independently.
func (a Attribute) overlaps(b Attribute) bool {
	return a == b || min(a, b) == ShapeNumber && max(a, b) == ShapePosition
}

// isLayout reports whether the attribute decides how many objects there are.
func (a Attribute) isLayout() bool { return a == ShapeNumber || a == ShapePosition || a == LineType }

func (r Relation) isLogical() bool { return r == XOR || r == OR || r == AND }

// A set has a bit for each level of an attribute.
type set uint16

func (s set) size() int   { return bits.OnesCount16(uint16(s)) }
func (s set) lowest() int { return bits.TrailingZeros16(uint16(s)) }

// A line is an attribute's values along a row or a column.
type line [3]set

// third returns what follows two values under a progression or a logical
// relation, if they can begin one.
func (r Relation) third(a, b set) (c set, ok bool) {
	switch r {
	case XOR:
		return a ^ b, a != b
	case OR:
		return a | b, a != b
	case AND:
		return a & b, a != b
	}
	if a.size() != 1 || b.size() != 1 || b <= a {
		return 0, false
	}
	return b << (b.lowest() - a.lowest()), true
}

// holds reports whether a line shows a progression or a logical relation.
func (r Relation) holds(l line) bool {
	c, ok := r.third(l[0], l[1])
	return ok && c == l[2]
}

// predicts returns the value that should end the last of three lines, if the
// rest of them show the relation.
func (r Relation) predicts(lines [3]line) (c set, ok bool) {
	first, a, b := lines[0], lines[2][0], lines[2][1]
	switch r {
	case constant:
		return a, first == line{a, a, a} && lines[1] == first && b == a
	case ConsistentUnion:
		c = first[0] ^ first[1] ^ first[2] ^ a ^ b // the one that is left
		return c, first.sorted() == lines[1].sorted() && first.sorted() == line{a, b, c}.sorted()
	}
	c, ok = r.third(a, b)
	return c, ok && r.holds(first) && r.holds(lines[1])
}

func (l line) sorted() line {
	slices.Sort(l[:])
	return l
}
