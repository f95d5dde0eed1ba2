package puzzle

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// CompareNames is compareNatural with ties broken, so that the order does not
// depend on the file system's.
func CompareNames(a, b string) int {
	if order := compareNatural(a, b); order != 0 {
		return order
	}
	return cmp.Compare(a, b)
}

// compareNatural orders names as a person would: "2" before "10", in any case.
func compareNatural(a, b string) int {
	// A dataset's paths differ only near their ends, and there may be millions to sort.
	alike := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] < utf8.RuneSelf && !isDigit(a[i]) {
			alike = i + 1
		}
	}
	a, b = strings.ToLower(a[alike:]), strings.ToLower(b[alike:])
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
	end := 0
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return strings.TrimLeft(s[:end], "0"), s[end:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}
