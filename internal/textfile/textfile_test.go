package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextIsDecodedOrRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	refusal := path + ": not a text file in UTF-8"
	for content, want := range map[string]string{
		"a\r\nb\rc\n":           "a\nb\nc\n",
		"né":                    "né",
		"\ufeffné":              "né",
		"\xff\xfen\x00\xe9\x00": "né",
		"n\xe9":                 refusal, // Windows-1252
		"n\x00e\x00":            refusal,
	} {
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		text, err := Read(path)
		if err != nil {
			text = []byte(err.Error())
		}
		if string(text) != want {
			t.Errorf("%q: got %q, want %q", content, text, want)
		}
	}
	if err := os.Truncate(path, maxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); !strings.Contains(fmt.Sprint(err), path+": larger than the limit of 64 MiB") {
		t.Errorf("a huge file gave %v", err)
	}
}
