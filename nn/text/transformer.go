package text

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/subword"
)

// Pretrained is what a [Transformer] takes from a checkpoint, besides its size and weights.
type Pretrained struct {
	// Causal is set for CLIP, in which a token sees only those before it, and clear for BERT.
	Causal    bool           `json:"causal"`
	Tokens    int            `json:"tokens"` // rows of each table
	Positions int            `json:"positions"`
	Segments  int            `json:"segments"` // 0 for CLIP
	Variant   nn.Variant     `json:"variant"`
	Tokenizer subword.Config `json:"tokenizer"`
}

// Validate implements [nn.Config].
func (p Pretrained) Validate() error {
	return cmp.Or(nn.Section("tokenizer", p.Tokenizer), p.Variant.Validate(), nn.Within("segments", p.Segments, 0, 256),
		nn.Within("the number of token vectors", p.Tokens, len(p.Tokenizer.Tokens), 1<<20), nn.Within("positions", p.Positions, p.Tokenizer.Limit, 1<<20))
}

// A Transformer is BERT (Devlin et al., 2019) or the text tower of CLIP.
type Transformer struct {
	Config
	Path      string
	Tokenizer *subword.Tokenizer
	Words     *nn.Embedding
	Positions *nn.Param // [positions, width]
	Segments  *nn.Param // [segments, width], or nil. A text is all in segment 0.
	Encoder   *nn.Encoder
	Norm      *nn.LayerNorm // before post-norm blocks, and after pre-norm ones
}

// NewTransformer builds one from a configuration whose Pretrained is set.
func NewTransformer(s nn.Scope, c Config) *Transformer {
	p := c.Pretrained
	m := &Transformer{Config: c, Path: s.Path(), Tokenizer: subword.New(p.Tokenizer)}
	m.Words = nn.NewEmbedding(s.In("words"), p.Tokens, c.Width, 0.02)
	m.Positions = s.Param("positions", nn.Normal(0.02), p.Positions, c.Width)
	if p.Segments > 0 {
		m.Segments = s.Param("segments", nn.Normal(0.02), p.Segments, c.Width)
	}
	m.Encoder, m.Norm = p.Variant.NewEncoder(s.In("encoder"), c.TransformerConfig), p.Variant.NewLayerNorm(s.In("norm"), c.Width)
	return m
}

// States returns a vector for each token from m.Tokenizer: [batch, longest, width].
// Those past the end of a shorter text mean nothing.
func (m *Transformer) States(t *autograd.Tape, texts [][]int) *autograd.Var {
	lengths, longest := lengthsOf(texts)
	padded := make([]int, len(texts)*longest)
	for i, tokens := range texts {
		copy(padded[i*longest:], tokens)
	}
	return t.Layer(m.Path, func() *autograd.Var {
		x := m.Words.Forward(t, t.Indices(padded, len(texts), longest)).Add(m.Positions.On(t).Narrow(0, 0, longest))
		if m.Segments != nil {
			x = x.Add(m.Segments.On(t).Select(0, 0))
		}
		mask := nn.PaddingMask(t, lengths, longest)
		mask.Causal = m.Pretrained.Causal
		if m.Pretrained.Variant.PostNorm {
			return m.Encoder.Forward(m.Norm.Forward(x).Dropout(m.Dropout), mask)
		}
		return m.Norm.Forward(m.Encoder.Forward(x, mask))
	})
}

// Forward implements [Encoder]. BERT's summary is the mean of its states, as in
// sentence-transformers. CLIP's is the state of the end token, which has seen all the others.
func (m *Transformer) Forward(t *autograd.Tape, prompts []string) *autograd.Var {
	texts := make([][]int, len(prompts))
	for i, prompt := range prompts {
		texts[i], _ = m.Tokenizer.Encode(prompt)
	}
	lengths, longest := lengthsOf(texts)
	states := m.States(t, texts)
	if !m.Pretrained.Causal {
		return mean(states, lengths)
	}
	ends := make([]int, len(texts))
	for i, tokens := range texts {
		ends[i] = i*longest + slices.Index(tokens, m.Pretrained.Tokenizer.End)
	}
	return states.Reshape(-1, m.Width).Gather(t.Indices(ends, len(texts)))
}

// Check implements [Encoder]. Any word can be spelled, so none is unknown.
func (m *Transformer) Check(prompt string) (unknown []string, err error) {
	const mostBytesInToken = 100 // which spares the tokenizer a huge prompt
	limit := m.Pretrained.Tokenizer.Limit
	if _, whole := m.Tokenizer.Encode(prompt[:min(len(prompt), limit*mostBytesInToken)]); !whole || len(prompt) > limit*mostBytesInToken {
		return nil, refusal(prompt, fmt.Errorf("longer than the limit of %d tokens", limit))
	}
	if len(ContentWords(prompt)) == 0 {
		return nil, refusal(prompt, errNoWord)
	}
	return nil, nil
}
