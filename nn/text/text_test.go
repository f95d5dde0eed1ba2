package text_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/tensor"
)

func TestTrainsLikePyTorch(t *testing.T) {
	for _, layers := range []int{0, 2} {
		file := reference.Open(t, fmt.Sprint("layers", layers))
		var model text.Encoder
		params := file.Restore(func(s nn.Scope) {
			model = text.New(s, text.Config{Vocabulary: text.Vocabulary{"b", "c", "d", "e", "f"}, TransformerConfig: nn.TransformerConfig{Layers: layers, Width: 8, Heads: 2, Hidden: 12}})
		})
		file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
			return nn.MSE(model.Forward(tape, []string{"d b e", "c", "", "f f"}), file.Input(tape, "wanted"))
		})
	}
}

// bag returns a bag of words, and a function that runs it on one prompt.
func bag(c text.Config) (*text.WordEncoder, func(prompt string) *tensor.Tensor) {
	c.Width = 8
	e := text.New(nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2))), c).(*text.WordEncoder)
	tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	return e, func(prompt string) *tensor.Tensor { return e.Forward(tape, []string{prompt}).Value() }
}

func TestVocabulary(t *testing.T) {
	v := text.NewVocabulary([]string{"The Swan", "swan in a café", "box"})
	if want := (text.Vocabulary{"box", "cafe", "swan"}); !slices.Equal(v, want) {
		t.Fatalf("got %q, want %q", v, want)
	}
	e, read := bag(text.Config{Vocabulary: v})
	const nothing = "no word of it"
	for _, c := range []struct{ prompt, plain, verdict string }{
		{"\ufeffA SWAN!\r", "swan", "[] <nil>"},
		{"Cafe\u0301, cafés and boxes", "cafe cafe box", "[] <nil>"},
		{"purple swan", "swan", "[purple] <nil>"},
		{"a zebra", "", nothing},
		{"of the", "", nothing},
		{"?!", "", nothing},
		{strings.Repeat("a box ", 16) + "swan", strings.Repeat("box ", 16), "17 words, and the limit is 16"},
	} {
		reference.Close(t, c.prompt, read(c.prompt), read(c.plain), 0)
		if got := fmt.Sprint(e.Check(c.prompt)); !strings.Contains(got, c.verdict) {
			t.Errorf("Check(%q) = %s, want %s", c.prompt, got, c.verdict)
		}
	}
}

func TestAThesaurusBlendsWords(t *testing.T) {
	thesaurus := new(text.Thesaurus)
	thesaurus.Add("heron", []text.Sense{{Token: 1, Share: 0.2}, {Token: 2, Share: 0.8}})
	thesaurus.Add("owlet", []text.Sense{{Token: 1, Share: 1}})
	c := text.Config{Vocabulary: text.Vocabulary{"owl", "swan"}, Thesaurus: thesaurus, TransformerConfig: nn.TransformerConfig{Width: 8, Heads: 1, Hidden: 1}}
	e, read := bag(c)
	reference.Close(t, "a synonym", read("owlets"), read("owl"), 1e-6)
	reference.Close(t, "a blend", read(strings.Repeat("heron ", 5)), read("owl swan swan swan swan"), 1e-5)
	if got := fmt.Sprint(e.Check("herons qzx")); got != "[qzx] <nil>" {
		t.Errorf("got %s", got)
	}

	if err := c.Validate(); err != nil {
		t.Error(err)
	}
	thesaurus.Add("zebra", []text.Sense{{Token: 3, Share: 1}})
	beyond := c.Validate()
	thesaurus.Entries = thesaurus.Entries[1:]
	if got := fmt.Sprint(beyond, c.Validate()); !strings.Contains(got, "vocabulary lacks") || !strings.Contains(got, "one entry for each") {
		t.Errorf("damaged entries: %s", got)
	}
}

func TestReadPrompts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "prompts.txt")
	for content, want := range map[string]string{
		"\ufeffa swan\r\n\r\n  \n Café ":      "[a swan Café] <nil>",
		"\xff\xfeo\x00x\x00\r\x00\n\x00":      "[ox] <nil>",
		"\r\n":                                "[] " + path + ": holds no prompt",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR": "[] " + path + ": not a text file in UTF-8",
	} {
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(text.ReadPrompts(path)); got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}
