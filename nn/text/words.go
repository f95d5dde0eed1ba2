package text

import (
	"fmt"
	"strings"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// MaxWords is the most words that a [WordEncoder] reads, apart from fillers such as "a" and "of".
const MaxWords = 16

// A WordEncoder is a pre-norm transformer whose outputs are averaged, or with no
// layers a bag of words. Case, accents and punctuation make no difference to it.
type WordEncoder struct {
	Config
	Path      string
	Words     *nn.Embedding
	Positions *nn.Param // [1+MaxWords, width], or nil in a bag of words
	Encoder   *nn.Encoder
	Norm      *nn.LayerNorm
}

func newWordEncoder(s nn.Scope, c Config) *WordEncoder {
	e := &WordEncoder{Config: c, Path: s.Path()}
	e.Words = nn.NewEmbedding(s.In("words"), 1+len(c.Vocabulary), c.Width, 0.02)
	if c.Layers > 0 {
		e.Positions = s.Param("positions", nn.Normal(0.02), 1+MaxWords, c.Width)
	}
	e.Encoder = nn.NewEncoder(s.In("encoder"), c.TransformerConfig, tensor.GELU)
	e.Norm = nn.NewLayerNorm(s.In("norm"), c.Width)
	return e
}

// Senses returns how a word, or else its singular, is read. An unknown word has none.
func (c Config) Senses(word string) []Sense {
	for _, ending := range []string{"", "s", "es"} {
		stem := strings.TrimSuffix(word, ending)
		if senses := c.Thesaurus.senses(stem); senses != nil {
			return senses
		}
		if token, ok := c.Vocabulary.Token(stem); ok {
			return []Sense{{token, 1}}
		}
	}
	return nil
}

// Check implements [Encoder].
func (e *WordEncoder) Check(prompt string) (unknown []string, err error) {
	content := ContentWords(prompt)
	if len(content) > MaxWords {
		return nil, refusal(prompt, fmt.Errorf("%d words, and the limit is %d", len(content), MaxWords))
	}
	for _, word := range content {
		if e.Senses(word) == nil {
			unknown = append(unknown, word)
		}
	}
	if len(unknown) == len(content) {
		return nil, refusal(prompt, errNoWord)
	}
	return unknown, nil
}

// Forward implements [Encoder].
func (e *WordEncoder) Forward(t *autograd.Tape, prompts []string) *autograd.Var {
	read, most := make([][][]Sense, len(prompts)), 1 // by prompt, then word
	for i, prompt := range prompts {
		read[i] = [][]Sense{{{Token: 0, Share: 1}}}
		for _, word := range ContentWords(prompt) {
			if senses := e.Senses(word); senses != nil && len(read[i]) <= MaxWords {
				read[i], most = append(read[i], senses), max(most, len(senses))
			}
		}
	}
	batch := len(prompts)
	lengths, longest := lengthsOf(read)
	tokens, shares := make([]int, batch*longest*most), make([]float32, batch*longest*most)
	for i, words := range read {
		for j, senses := range words {
			for k, sense := range senses {
				at := (i*longest+j)*most + k
				tokens[at], shares[at] = sense.Token, sense.Share
			}
		}
	}
	return t.Layer(e.Path, func() *autograd.Var {
		x := e.Words.Forward(t, t.Indices(tokens, batch, longest, most))
		x = x.Mul(t.Input(shares, batch, longest, most, 1)).Sum(2) // [batch, longest, width]
		if e.Positions != nil {
			x = e.Encoder.Forward(x.Add(e.Positions.On(t).Narrow(0, 0, longest)), nn.PaddingMask(t, lengths, longest))
		}
		return e.Norm.Forward(mean(x, lengths))
	})
}
