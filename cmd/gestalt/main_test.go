package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// asProgram, in the environment, makes the test binary run main.
const asProgram = "GESTALT_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

// An outcome is what a user sees of one command.
type outcome struct {
	stdout, stderr string
	status         int
}

// gestalt runs the program.
func gestalt(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), asProgram+"=1"), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// decoded returns the JSON lines of a command that must have succeeded.
func decoded[Line any](t *testing.T, o outcome) (lines []Line) {
	t.Helper()
	if o.status != 0 {
		t.Fatalf("%+v", o)
	}
	for text := range strings.Lines(o.stdout) {
		var line Line
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		lines = append(lines, line)
	}
	return lines
}

// requireRefusal checks that a command fails with one line, which holds want.
func requireRefusal(t *testing.T, want string, args ...string) {
	t.Helper()
	if o := gestalt(t, args...); o.status == 0 || o.stdout != "" || strings.Count(o.stderr, "\n") != 1 || !strings.Contains(o.stderr, want) {
		t.Errorf("%q: got %+v, want one error line with %q", args, o, want)
	}
}
