package puzzle

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// CompareNames is compareNatural with ties broken, so that the order does not
// depend on the file system's.
func CompareNames(a, b string) int { return cmp.Or(compareNatural(a, b), cmp.Compare(a, b)) }

// compareNatural orders names as a person would: "2" before "10", in any case.
func compareNatural(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" {
		numberA, restA := cutNumber(a)
		numberB, restB := cutNumber(b)
		order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		if restA == a || restB == b {
			order, restA, restB = cmp.Compare(a[0], b[0]), a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(a, b)
}

// cutNumber splits off the digits that s starts with, less leading zeros.
func cutNumber(s string) (number, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	return strings.TrimLeft(s[:len(s)-len(rest)], "0"), rest
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}
