// Package subword cuts text into the tokens of pretrained models: WordPiece for
// BERT, and byte pairs for CLIP. The ids are those of Hugging Face's tokenizers.
package subword

import (
	"cmp"
	"errors"
	"iter"
	"strings"

	"github.com/gestalt/gestalt/nn"
)

// Config is all that a [Tokenizer] knows.
type Config struct {
	Tokens []string `json:"tokens"` // by id
	Added  []Added  `json:"added"`
	Limit  int      `json:"limit"` // the most tokens of a text, counting Start and End

	Start   int `json:"start"`
	End     int `json:"end"`
	Unknown int `json:"unknown"`

	// Exactly one of these is set.
	WordPiece *WordPiece `json:"wordpiece,omitempty"`
	BytePairs *BytePairs `json:"byte_pairs,omitempty"`
}

// An Added token, such as "[MASK]", is found whole before the text is cut into words.
type Added struct {
	ID         int  `json:"id"`
	Normalized bool `json:"normalized"` // it is sought after normalising the text, not before
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	if (c.WordPiece == nil) == (c.BytePairs == nil) {
		return errors.New("want either wordpiece or byte_pairs")
	}
	last := len(c.Tokens) - 1
	err := cmp.Or(nn.Within("limit", c.Limit, 2, 1<<20), nn.Within("the start token", c.Start, 0, last),
		nn.Within("the end token", c.End, 0, last), nn.Within("the unknown token", c.Unknown, 0, last))
	for _, added := range c.Added {
		err = cmp.Or(err, nn.Within("an added token", added.ID, 0, last))
	}
	return err
}

// A scheme is the steps in which tokenizers differ.
type scheme interface {
	normalize(text string) string
	words(normalized string) iter.Seq[string]
	// pieces spells a word with tokens, as far as it can.
	pieces(word string, ids map[string]int) []string
}

// A Tokenizer may be used by many goroutines at once.
type Tokenizer struct {
	config            Config
	scheme            scheme
	ids               map[string]int
	exact, normalized []literal
}

// A literal is an added token as it stands in text.
type literal struct {
	text string
	id   int
}

// New builds the tokenizer of a valid configuration.
func New(c Config) *Tokenizer {
	t := &Tokenizer{config: c, scheme: c.WordPiece, ids: ranks(c.Tokens)}
	if c.BytePairs != nil {
		t.scheme = newMerger(c.BytePairs.Merges)
	}
	for _, added := range c.Added {
		if token := c.Tokens[added.ID]; added.Normalized {
			t.normalized = append(t.normalized, literal{t.scheme.normalize(token), added.ID})
		} else {
			t.exact = append(t.exact, literal{token, added.ID})
		}
	}
	return t
}

func ranks(list []string) map[string]int {
	rank := make(map[string]int, len(list))
	for i, item := range list {
		rank[item] = i
	}
	return rank
}

// Encode returns a text's tokens between Start and End, and whether they all
// fitted within Limit. Those that did not are left out.
func (t *Tokenizer) Encode(text string) (ids []int, whole bool) {
	ids = []int{t.config.Start}
	for id := range around(text, t.exact, func(raw string) iter.Seq[int] {
		return around(t.scheme.normalize(raw), t.normalized, t.spell)
	}) {
		if len(ids) == t.config.Limit-1 {
			return append(ids, t.config.End), false
		}
		ids = append(ids, id)
	}
	return append(ids, t.config.End), true
}

// spell yields the tokens of normalised text that holds no added token.
func (t *Tokenizer) spell(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for word := range t.scheme.words(text) {
			for _, piece := range t.scheme.pieces(word, t.ids) {
				id, known := t.ids[piece]
				if !known {
					id = t.config.Unknown
				}
				if !yield(id) {
					return
				}
			}
		}
	}
}

// around yields the literals in a text, and the tokens that encode makes of what lies between.
func around(text string, literals []literal, encode func(string) iter.Seq[int]) iter.Seq[int] {
	return func(yield func(int) bool) {
		for {
			at, found := len(text), literal{}
			for _, l := range literals { // the first, and of those the longest
				if i := strings.Index(text, l.text); l.text != "" && i >= 0 && (i < at || i == at && len(l.text) > len(found.text)) {
					at, found = i, l
				}
			}
			for id := range encode(text[:at]) {
				if !yield(id) {
					return
				}
			}
			if at == len(text) || !yield(found.id) {
				return
			}
			text = text[at+len(found.text):]
		}
	}
}

// lower is Unicode's full mapping of each letter to lower case, in which one letter becomes two.
func lower(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }
