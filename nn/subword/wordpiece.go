package subword

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// WordPiece is BERT's scheme. It takes the longest token that begins a word,
// then the longest of those marked "##" that goes on from there, and so on.
type WordPiece struct {
	Lowercase    bool `json:"lowercase"`
	StripAccents bool `json:"strip_accents"`
	SplitChinese bool `json:"split_chinese"` // each ideograph is a word
}

// longestWord is the most characters that WordPiece tries to spell.
const longestWord = 100

// ideographs are the blocks that BERT counts as Chinese.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1}},
}

func (w *WordPiece) normalize(text string) string {
	var clean []byte
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			clean = append(clean, ' ')
		case r == utf8.RuneError || is(r, unicode.Cc, unicode.Cf, unicode.Co):
		case w.SplitChinese && unicode.Is(ideographs, r):
			clean = append(utf8.AppendRune(append(clean, ' '), r), ' ')
		default:
			clean = utf8.AppendRune(clean, r)
		}
	}
	text = string(clean)
	if w.StripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if w.Lowercase {
		text = lower(text)
	}
	return text
}

// is classes characters as Unicode 8 did, whose tables Hugging Face's WordPiece still has.
func is(r rune, classes ...*unicode.RangeTable) bool {
	switch r {
	case 0x166d, 0x111c9:
		return slices.Contains(classes, unicode.P)
	case 0x1734:
		return slices.Contains(classes, unicode.Mn)
	case 0x1885, 0x1886, 0xa9bd:
		return false
	}
	return unicode.In(r, classes...) && unicode.Is(rangetable.Assigned("8.0.0"), r)
}

func dropAccent(r rune) rune {
	if is(r, unicode.Mn) {
		return -1
	}
	return r
}

// words splits at spaces, and makes a word of each punctuation mark.
func (*WordPiece) words(text string) iter.Seq[string] {
	isMark := func(r rune) bool { return is(r, unicode.P) || r < utf8.RuneSelf && unicode.IsSymbol(r) }
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(text) {
			for field != "" {
				end := strings.IndexFunc(field, isMark)
				if end < 0 {
					end = len(field)
				} else if end == 0 {
					_, end = utf8.DecodeRuneInString(field)
				}
				if !yield(field[:end]) {
					return
				}
				field = field[end:]
			}
		}
	}
}

// pieces gives up on the whole word if any of it cannot be spelled.
func (*WordPiece) pieces(word string, ids map[string]int) (pieces []string) {
	unknown := []string{" "} // no token holds a space
	if utf8.RuneCountInString(word) > longestWord {
		return unknown
	}
	for prefix := ""; word != ""; prefix = "##" {
		end := len(word)
		for ; end > 0; end-- {
			if _, ok := ids[prefix+word[:end]]; ok {
				break
			}
		}
		if end == 0 {
			return unknown
		}
		pieces, word = append(pieces, prefix+word[:end]), word[end:]
	}
	return pieces
}
