package subword

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// BytePairs is CLIP's scheme. A word starts as its bytes, the last marked
// "</w>", and neighbours are merged for as long as a rule joins any.
type BytePairs struct {
	Merges []string `json:"merges"` // such as "t h", the most urgent first
}

type merger struct {
	rank    map[string]int
	word    *regexp.Regexp
	letters [256]string // how tokens spell each byte
}

func newMerger(merges []string) *merger {
	m := &merger{rank: ranks(merges), word: regexp.MustCompile(`'(?:[stmd]|re|ve|ll)|\pL+|\pN|[^ \pL\pN]+`)}
	// A byte that Latin-1 shows stands for itself. The others take the letters after Latin-1.
	spare := rune(256)
	for b := range rune(256) {
		if m.letters[b] = string(b); b <= ' ' || b >= 0x7f && b <= 0xa0 || b == 0xad {
			m.letters[b], spare = string(spare), spare+1
		}
	}
	return m
}

func (*merger) normalize(text string) string { return lower(norm.NFC.String(text)) }

func (m *merger) words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(text) {
			for _, word := range m.word.FindAllString(field, -1) {
				if !yield(word) {
					return
				}
			}
		}
	}
}

func (m *merger) pieces(word string, _ map[string]int) []string {
	pieces := make([]string, len(word))
	for i := range pieces {
		pieces[i] = m.letters[word[i]]
	}
	pieces[len(pieces)-1] += "</w>"
	for {
		best, left, right := len(m.rank), "", ""
		for i := range len(pieces) - 1 {
			if rank, ok := m.rank[pieces[i]+" "+pieces[i+1]]; ok && rank < best {
				best, left, right = rank, pieces[i], pieces[i+1]
			}
		}
		if left == "" {
			return pieces
		}
		for i := range len(pieces) - 1 {
			if pieces[i] == left && pieces[i+1] == right {
				pieces[i], pieces[i+1] = left+right, ""
			}
		}
		pieces = slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" })
	}
}
