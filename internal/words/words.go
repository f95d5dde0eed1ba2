// Package words cuts text into words, the same way for labels and for prompts.
package words

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Split returns the runs of letters and digits in text, in lower case and
// without accents or apostrophes.
func Split(text string) []string {
	return strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r) || r == '\'' || r == '’':
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKD.String(text)))
}
