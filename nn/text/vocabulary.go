package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/internal/words"
)

// MaxWords is the most words that a prompt may have, apart from fillers such as "a" and "of".
const MaxWords = 16

// fillers say nothing of a shape, so they must not make a prompt count as understood.
var fillers = strings.Fields("a an and are as at by for from his her in is it its of on or that the their this to with")

func contentWords(prompt string) []string {
	return slices.DeleteFunc(words.Split(prompt), func(word string) bool { return slices.Contains(fillers, word) })
}

// A Vocabulary is the words that an [Encoder] knows, in alphabetical order.
// Word i is token i+1, and token 0 starts every prompt.
type Vocabulary []string

// NewVocabulary returns the words of some prompts.
func NewVocabulary(prompts []string) Vocabulary {
	var all []string
	for _, prompt := range prompts {
		all = append(all, contentWords(prompt)...)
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

// token looks up a word, or else its singular.
func (v Vocabulary) token(word string) (int, bool) {
	for _, ending := range []string{"", "s", "es"} {
		if i, ok := slices.BinarySearch(v, strings.TrimSuffix(word, ending)); ok {
			return i + 1, true
		}
	}
	return 0, false
}

// Tokens returns the start token and a prompt's first [MaxWords] known words.
// Case, accents and punctuation make no difference.
func (v Vocabulary) Tokens(prompt string) []int {
	tokens := []int{0}
	for _, word := range contentWords(prompt) {
		if token, ok := v.token(word); ok && len(tokens) <= MaxWords {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// Check returns the words of a prompt that [Vocabulary.Tokens] leaves out as
// unknown. It fails if the prompt is too long, or if no word of it is known.
func (v Vocabulary) Check(prompt string) (unknown []string, err error) {
	content := contentWords(prompt)
	if len(content) > MaxWords {
		return nil, fmt.Errorf("prompt %.60q: %d words, and the limit is %d", prompt, len(content), MaxWords)
	}
	for _, word := range content {
		if _, ok := v.token(word); !ok {
			unknown = append(unknown, word)
		}
	}
	if len(unknown) == len(content) {
		return nil, fmt.Errorf("prompt %.60q: the model knows no word of it that names a shape", prompt)
	}
	return unknown, nil
}
