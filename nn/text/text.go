// Package text turns a short prompt into a vector. A [WordEncoder] learns the
// words of some labels from scratch, and a [Transformer] is BERT or CLIP's text tower.
package text

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
)

// Config is the size of an [Encoder], and what it can read. Training takes the
// first three from the data and from checkpoints.
type Config struct {
	Vocabulary Vocabulary  `json:"vocabulary" toml:"-"`
	Thesaurus  *Thesaurus  `json:"thesaurus,omitempty" toml:"-"`  // may be nil
	Pretrained *Pretrained `json:"pretrained,omitempty" toml:"-"` // if set, it replaces both
	nn.TransformerConfig
}

// Validate implements [nn.Config].
func (c Config) Validate() error {
	if c.Pretrained != nil {
		return cmp.Or(c.Pretrained.Validate(), c.TransformerConfig.Validate())
	}
	return cmp.Or(c.Vocabulary.Validate(), c.Thesaurus.validate(c.Vocabulary), c.TransformerConfig.Validate())
}

// An Encoder reads prompts.
type Encoder interface {
	// Forward summarises prompts as [batch, width]. It leaves out what it cannot read.
	Forward(t *autograd.Tape, prompts []string) *autograd.Var
	// Check returns the words that Forward would leave out as unknown. It fails
	// if the prompt is too long, or if no word of it is known.
	Check(prompt string) (unknown []string, err error)
}

// New builds a [Transformer] if c.Pretrained is set, and otherwise a [WordEncoder].
func New(s nn.Scope, c Config) Encoder {
	if c.Pretrained != nil {
		return NewTransformer(s, c)
	}
	return newWordEncoder(s, c)
}

var errNoWord = errors.New("the model knows no word of it that names a shape")

func refusal(prompt string, cause error) error { return fmt.Errorf("prompt %.60q: %w", prompt, cause) }

// lengthsOf returns the length of each sequence, and the greatest.
func lengthsOf[T int | []Sense](sequences [][]T) (lengths []int, longest int) {
	for _, sequence := range sequences {
		lengths, longest = append(lengths, len(sequence)), max(longest, len(sequence))
	}
	return lengths, longest
}

// mean averages x [batch, longest, width] over each sequence's own length.
func mean(x *autograd.Var, lengths []int) *autograd.Var {
	batch, longest := x.Dim(0), x.Dim(1)
	shares := make([]float32, batch*longest)
	for i, length := range lengths {
		for j := range length {
			shares[i*longest+j] = 1 / float32(length)
		}
	}
	return x.Mul(x.Tape().Input(shares, batch, longest, 1)).Sum(1)
}
