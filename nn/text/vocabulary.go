package text

import (
	"errors"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/internal/words"
)

// fillers say nothing of a shape, so they must not make a prompt count as understood.
var fillers = strings.Fields("a an and are as at by for from his her in is it its of on or that the their this to with")

// ContentWords returns a prompt's words in lower case, without accents and without fillers.
func ContentWords(prompt string) []string {
	return slices.DeleteFunc(words.Split(prompt), func(word string) bool { return slices.Contains(fillers, word) })
}

// A Vocabulary is the words for which a [WordEncoder] learns vectors, in
// alphabetical order. Word i is token i+1, and token 0 starts every prompt.
type Vocabulary []string

// NewVocabulary returns the words of some prompts.
func NewVocabulary(prompts []string) Vocabulary {
	var all []string
	for _, prompt := range prompts {
		all = append(all, ContentWords(prompt)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Validate implements nn.Config.
func (v Vocabulary) Validate() error {
	if !slices.IsSorted(v) {
		return errors.New("the vocabulary is not in alphabetical order")
	}
	return nil
}

// Token looks up a word.
func (v Vocabulary) Token(word string) (token int, ok bool) {
	i, ok := slices.BinarySearch(v, word)
	return i + 1, ok
}
