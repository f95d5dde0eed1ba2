package hub

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/nn/subword"
)

// tokenizerFiles is what tokenizer.json and tokenizer_config.json say, if there are such files.
type tokenizerFiles struct {
	Model struct {
		Kind   string `json:"type"`
		Vocab  map[string]int
		Merges []spelling
	}
	Added      []addedToken `json:"added_tokens"`
	Normalizer struct {
		Lowercase    *bool
		StripAccents *bool `json:"strip_accents"`
		SplitChinese *bool `json:"handle_chinese_chars"`
	}
	settings struct {
		Class        string             `json:"tokenizer_class"`
		Limit        float64            `json:"model_max_length"` // 1e30 for none
		Lowercase    *bool              `json:"do_lower_case"`
		StripAccents *bool              `json:"strip_accents"`
		SplitChinese *bool              `json:"tokenize_chinese_chars"`
		Added        map[int]addedToken `json:"added_tokens_decoder"`
	}
}

type addedToken struct {
	ID         int
	Content    string
	Normalized bool
}

// A spelling is a rule of merging, which files write as "t h" or as ["t", "h"].
type spelling string

func (s *spelling) UnmarshalJSON(data []byte) error {
	var pair []string
	if json.Unmarshal(data, &pair) != nil {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = spelling(strings.Join(pair, " "))
	return nil
}

func (c *checkpoint) tokenizerFiles() (f tokenizerFiles, err error) {
	err = cmp.Or(optional(c.read("tokenizer.json", &f)), optional(c.read("tokenizer_config.json", &f.settings)))
	return f, err
}

// lines reads one of the plain files that came before tokenizer.json.
func (c *checkpoint) lines(name string) (lines []string, err error) {
	content, err := c.content(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("found no tokenizer.json, and %w", err)
	}
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines, err
}

func (c *checkpoint) wordPiece(f tokenizerFiles) (subword.Config, error) {
	if f.Model.Vocab == nil {
		tokens, err := c.lines("vocab.txt")
		if err != nil {
			return subword.Config{}, err
		}
		f.Model.Vocab = map[string]int{}
		for id, token := range tokens {
			f.Model.Vocab[token] = id
		}
	}
	config, err := c.vocabulary(f, "WordPiece", "BertTokenizer", "[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]")
	lowercase := cmp.Or(f.settings.Lowercase, f.Normalizer.Lowercase, new(true))
	config.WordPiece = &subword.WordPiece{
		Lowercase:    *lowercase,
		StripAccents: *cmp.Or(f.settings.StripAccents, f.Normalizer.StripAccents, lowercase),
		SplitChinese: *cmp.Or(f.settings.SplitChinese, f.Normalizer.SplitChinese, new(true)),
	}
	return config, err
}

func (c *checkpoint) bytePairs(f tokenizerFiles) (config subword.Config, err error) {
	var merges []string
	for _, merge := range f.Model.Merges {
		merges = append(merges, string(merge))
	}
	if f.Model.Vocab == nil {
		merges, err = c.lines("merges.txt")
		if err = cmp.Or(err, c.read("vocab.json", &f.Model.Vocab)); err != nil {
			return config, err
		}
		merges = slices.DeleteFunc(merges, func(line string) bool { return strings.HasPrefix(line, "#version") })
	}
	config, err = c.vocabulary(f, "BPE", "CLIPTokenizer", "<|startoftext|>", "<|endoftext|>", "<|endoftext|>")
	config.BytePairs = &subword.BytePairs{Merges: merges}
	return config, err
}

// vocabulary lists the tokens. The special ones begin with the start, the end and the unknown.
func (c *checkpoint) vocabulary(f tokenizerFiles, kind, class string, special ...string) (config subword.Config, err error) {
	if cmp.Or(f.Model.Kind, kind) != kind || !strings.HasPrefix(cmp.Or(f.settings.Class, class), class) {
		return config, fmt.Errorf("%s: its tokenizer is %s, want %s", c.name, strings.TrimSpace(f.settings.Class+" "+f.Model.Kind), class)
	}
	ids, normalized := f.Model.Vocab, map[string]bool{} // of every added token
	for _, token := range special {
		if _, ok := ids[token]; ok {
			normalized[token] = false
		}
	}
	for id, added := range f.settings.Added {
		f.Added = append(f.Added, addedToken{id, added.Content, added.Normalized})
	}
	for _, added := range f.Added {
		ids[added.Content], normalized[added.Content] = added.ID, added.Normalized
	}
	for token, id := range ids {
		if id < 0 || id >= 1<<20 {
			return config, fmt.Errorf("%s: token %.40q has the id %d", c.name, token, id)
		}
		config.Tokens = append(config.Tokens, make([]string, max(0, id+1-len(config.Tokens)))...)
		config.Tokens[id] = token
	}
	for id, token := range config.Tokens {
		if is, added := normalized[token]; added {
			config.Added = append(config.Added, subword.Added{ID: id, Normalized: is})
		}
	}
	for i, role := range []*int{&config.Start, &config.End, &config.Unknown} {
		if *role = slices.Index(config.Tokens, special[i]); *role < 0 {
			return config, fmt.Errorf("%s: its tokenizer has no %s", c.name, special[i])
		}
	}
	return config, nil
}
