package text

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadPrompts reads a file with one prompt on each line that is not blank. It
// takes UTF-8, or UTF-16 with a byte order mark, and any line ending.
func ReadPrompts(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(content, 0) {
		return nil, fmt.Errorf("%s: not a text file", path)
	}
	var prompts []string
	for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if prompt := strings.TrimSpace(line); prompt != "" {
			prompts = append(prompts, prompt)
		}
	}
	if prompts == nil {
		return nil, fmt.Errorf("%s: holds no prompt", path)
	}
	return prompts, nil
}
