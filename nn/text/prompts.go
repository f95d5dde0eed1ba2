package text

import (
	"fmt"
	"strings"

	"github.com/gestalt/gestalt/internal/textfile"
)

// ReadPrompts reads a file with one prompt on each line that is not blank. It
// takes UTF-8, or UTF-16 with a byte order mark, and any line ending.
func ReadPrompts(path string) ([]string, error) {
	content, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var prompts []string
	for line := range strings.Lines(string(content)) {
		if prompt := strings.TrimSpace(line); prompt != "" {
			prompts = append(prompts, prompt)
		}
	}
	if prompts == nil {
		return nil, fmt.Errorf("%s: holds no prompt", path)
	}
	return prompts, nil
}
