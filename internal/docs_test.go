package internal_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestEveryPackageHasADocComment(t *testing.T) {
	silent, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{if and .GoFiles (not .Doc)}}{{.ImportPath}}{{end}}", "../...").Output()
	if err != nil || strings.TrimSpace(string(silent)) != "" {
		t.Errorf("no doc comment in %s(%v)", silent, err)
	}
}
