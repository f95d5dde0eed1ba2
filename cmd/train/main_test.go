package main

import (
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

// output runs a command line in which os.Args[0] stands for the program.
func output(t *testing.T, words ...string) (string, error) {
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Env = append(os.Environ(), asProgram+"=1")
	text, err := command.CombinedOutput()
	return string(text), err
}

func TestHelpHasExamplesAndThereIsAVersion(t *testing.T) {
	for flag, want := range map[string]string{"--help": "train ucgs --preset tiny", "--version": "train "} {
		if text, err := output(t, os.Args[0], flag); err != nil || !strings.Contains(text, want) {
			t.Errorf("%s: %v\n%s", flag, err, text)
		}
	}
}
