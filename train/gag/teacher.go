package gag

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
)

//go:embed things.txt
var things string

// A teacher is a pretrained model that says what words mean.
type teacher struct {
	model *text.Transformer
	// kinds has "bird" for "toucan". The model reads a word that it has no token
	// for mostly by its spelling, and unaided finds a toucan most like a toga. It
	// also takes an oak for wood.
	kinds map[string]string
}

func newTeacher(model *text.Transformer) teacher {
	kinds := map[string]string{}
	for line := range strings.Lines(things) {
		if kind, words, ok := strings.Cut(line, ":"); ok {
			for word := range strings.FieldsSeq(words) {
				kinds[word] = kind
			}
		}
	}
	return teacher{model, kinds}
}

// words lists the things, and the tokens that look like English words.
func (t teacher) words() []string {
	english := regexp.MustCompile(`^[a-z]{3,}$`)
	tokens := slices.DeleteFunc(slices.Clone(t.model.Pretrained.Tokenizer.Tokens), func(token string) bool { return !english.MatchString(token) })
	return slices.AppendSeq(tokens, maps.Keys(t.kinds))
}

// meanings returns a unit vector for each word: [words, width].
func (t teacher) meanings(tape *autograd.Tape, words []string) *autograd.Var {
	// Phrases of one length run together, so that no time goes on padding.
	phrases, places := map[int][]string{}, map[int][]int{}
	for i, word := range words {
		phrase := "a " + word + " " + t.kinds[word] // the article calls for the noun
		tokens, _ := t.model.Tokenizer.Encode(phrase)
		phrases[len(tokens)], places[len(tokens)] = append(phrases[len(tokens)], phrase), append(places[len(tokens)], i)
	}
	var parts []*autograd.Var
	rows, row := make([]int, len(words)), 0
	for _, length := range slices.Sorted(maps.Keys(phrases)) {
		parts = append(parts, t.model.Forward(tape, phrases[length]))
		for _, place := range places[length] {
			rows[place], row = row, row+1
		}
	}
	return nn.Unit(autograd.Concat(0, parts...).Gather(tape.Indices(rows, len(words))))
}
