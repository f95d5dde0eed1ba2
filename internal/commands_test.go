//go:build docs

package internal_test

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/internal/testenv"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	// userCommand matches a line that runs one of our programs or writes a file for one, and captures it less any launcher and comment.
	userCommand = regexp.MustCompile(`^(?:\w+=\S* )*(?:go run \./cmd/|mpirun .*? )?((?:gestalt|train|printf) .*?)(?:\s+#.*)?$`)
)

// documented returns the commands in the Markdown's shell blocks, once each, with those that make files and models first.
func documented(t *testing.T) (commands []string) {
	pages := []string{"../README.md"}
	err := filepath.WalkDir("../docs", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	})
	must.Succeed(t, err)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		must.Succeed(t, err)
		for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
			if block[1] != "" && block[1] != "sh" {
				continue
			}
			for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", "")) {
				if match := userCommand.FindStringSubmatch(strings.TrimSpace(line)); match != nil && !slices.Contains(commands, match[1]) {
					commands = append(commands, match[1])
				}
			}
		}
	}
	turn := func(command string) int {
		return slices.Index([]string{"printf", "train", "gestalt"}, strings.Fields(command)[0])
	}
	slices.SortStableFunc(commands, func(a, b string) int { return turn(a) - turn(b) })
	return commands
}

// It needs gestalt and train on the PATH, and runs them outside the checkout, in an empty home.
func TestTheCommandsInTheDocs(t *testing.T) {
	commands := documented(t)
	if len(commands) < 20 || !slices.Contains(commands, `gestalt compose "a swan" -o swan.svg`) {
		t.Fatalf("found only %q", commands)
	}
	u := newUser(t)
	for _, line := range commands {
		t.Run(line, func(t *testing.T) {
			if strings.Contains(line, "--device cuda") {
				testenv.Needs(t, errors.New("it needs a GPU"))
			}
			if _, err := exec.LookPath("dot"); err != nil {
				line, _, _ = strings.Cut(line, " && dot ")
			}
			line = u.provide(t, line)
			switch words := strings.Fields(line); {
			case words[0] == "train":
				u.trainBriefly(t, line)
			case words[1] == "serve":
				u.serve(t, line)
			case words[1] == "eval":
				u.runAWhile(t, line)
			case strings.HasPrefix(line, "gestalt data fetch"):
				u.run(t, line+" --out fetched --mirror "+kilogramMirror(t))
			default:
				u.run(t, regexp.MustCompile(`-n \d{3,}`).ReplaceAllString(line, "-n 14"))
			}
		})
	}
}

// The settings that decide how long a run takes, unless they are 0.
var (
	longCount = regexp.MustCompile(`(?m)^(steps|rounds|games|validation) = [1-9].*`)
	longTime  = regexp.MustCompile(`(?m)^minutes = [1-9].*`)
)

// trainBriefly runs the tiny preset for two steps a stage. It learns the keys from a run that it stops.
func (u user) trainBriefly(t *testing.T, line string) {
	line += " --preset tiny"
	probe, short := filepath.Join(t.TempDir(), "probe"), "short.toml"
	command := u.start(t, line+" --out "+probe)
	command.await(t, `parameters on`)
	command.stop()
	config, err := os.ReadFile(filepath.Join(probe, "config.toml"))
	must.Succeed(t, err)
	config = longTime.ReplaceAll(longCount.ReplaceAll(config, []byte("$1 = 2")), []byte("minutes = 0.001"))
	must.Succeed(t, os.WriteFile(filepath.Join(u.home, short), config, 0o666))
	u.run(t, line+" --config "+short)
}

func (u user) serve(t *testing.T, line string) {
	command := u.start(t, line+" --addr 127.0.0.1:0 --pairs 2")
	defer command.stop()
	response, err := http.Get(command.await(t, `http://127\S+`))
	must.Succeed(t, err)
	if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Error(response.Status)
	}
}

// runAWhile is for commands that take minutes: they must end well, or still be at work when they are stopped.
func (u user) runAWhile(t *testing.T, line string) {
	command := u.start(t, line)
	timer := time.AfterFunc(3*time.Second, func() { _ = command.Process.Kill() })
	said, _ := command.output.ReadString(0)
	if err := command.Wait(); !timer.Stop() {
		t.Log("cut short")
	} else if err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}
