package text_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/text"
)

func TestTrainsLikePyTorch(t *testing.T) {
	for _, layers := range []int{0, 2} {
		file := reference.Open(t, fmt.Sprint("layers", layers))
		var model *text.Encoder
		params := file.Restore(func(s nn.Scope) {
			model = text.New(s, text.Config{Vocabulary: make([]string, 5), TransformerConfig: nn.TransformerConfig{Layers: layers, Width: 8, Heads: 2, Hidden: 12}})
		})
		file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
			return nn.MSE(model.Forward(tape, [][]int{{0, 3, 1, 4}, {0, 2}, {0}, {0, 5, 5}}), file.Input(tape, "wanted"))
		})
	}
}

func TestVocabulary(t *testing.T) {
	v := text.NewVocabulary([]string{"The Swan", "swan in a café", "box"})
	if want := (text.Vocabulary{"box", "cafe", "swan"}); !slices.Equal(v, want) {
		t.Fatalf("got %q, want %q", v, want)
	}
	const nothing = "no word of it"
	for _, c := range []struct{ prompt, tokens, verdict string }{
		{"\ufeffA SWAN!\r", "[0 3]", "[] <nil>"},
		{"Cafe\u0301, cafés and boxes", "[0 2 2 1]", "[] <nil>"},
		{"purple swan", "[0 3]", "[purple] <nil>"},
		{"a zebra", "[0]", nothing},
		{"of the", "[0]", nothing},
		{"", "[0]", nothing},
		{strings.Repeat("a box ", 17), "[0" + strings.Repeat(" 1", 16) + "]", "17 words, and the limit is 16"},
	} {
		if got := fmt.Sprint(v.Tokens(c.prompt)); got != c.tokens {
			t.Errorf("Tokens(%q) = %s, want %s", c.prompt, got, c.tokens)
		}
		if got := fmt.Sprint(v.Check(c.prompt)); !strings.Contains(got, c.verdict) {
			t.Errorf("Check(%q) = %s, want %s", c.prompt, got, c.verdict)
		}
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
