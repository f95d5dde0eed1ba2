//go:build docs

package internal_test

import (
	"bufio"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/internal/testenv"
)

// A user types the docs' commands into a shell, in a home of their own.
type user struct{ home string }

// newUser has the files that the docs take for granted.
func newUser(t *testing.T) user {
	u := user{t.TempDir()}
	must.Succeed(t, os.CopyFS(filepath.Join(u.home, "kilogram"), os.DirFS(kilogramtest.Folder(t))))
	u.run(t, `echo swan >words.txt; mkdir my-panels
		gestalt data generate iraven --out I-RAVEN -n 70 && gestalt data generate odd --out g1set -n 20
		cp -r I-RAVEN data; cp -r I-RAVEN RAVEN-and-PGM; mkdir datasets; cp -r I-RAVEN datasets
		cp "$(ls I-RAVEN/*/*.npz | head -1)" RAVEN_8_test.npz; cp "$(find g1set -name '*.png' | head -1)" odd.png; mv odd.png g1set/0007.png`)
	p, err := puzzle.Read(filepath.Join(u.home, "RAVEN_8_test.npz"))
	must.Succeed(t, err)
	for i, panel := range p.Panels() {
		file, err := os.Create(filepath.Join(u.home, "my-panels", fmt.Sprint(i+1, ".png")))
		must.Succeed(t, err)
		must.Succeed(t, errors.Join(png.Encode(file, panel), file.Close()))
	}
	return u
}

// provide frees a command's --out. From a list of --runs, it drops those that the docs never train.
func (u user) provide(t *testing.T, line string) string {
	words := strings.Fields(line)
	if i := slices.Index(words, "--out"); i >= 0 && filepath.IsLocal(words[i+1]) {
		must.Succeed(t, os.RemoveAll(filepath.Join(u.home, words[i+1])))
	}
	return regexp.MustCompile(` --runs( runs/\S+)+`).ReplaceAllStringFunc(line, func(list string) string {
		trained := slices.DeleteFunc(strings.Fields(list), func(word string) bool {
			matches, _ := filepath.Glob(filepath.Join(u.home, word))
			return matches == nil
		})
		if len(trained) == 0 {
			return ""
		}
		return " --runs " + strings.Join(trained, " ")
	})
}

func (u user) shell(t *testing.T, line string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "bash", "-ec", line)
	command.Dir, command.Env = u.home, []string{"HOME=" + u.home, "PATH=" + os.Getenv("PATH"), "HF_HUB_OFFLINE=1"}
	return command
}

func (u user) run(t *testing.T, line string) {
	t.Helper()
	if output, err := u.shell(t, line).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
}

// A job is a command that is still running.
type job struct {
	*exec.Cmd
	output *bufio.Reader
}

func (u user) start(t *testing.T, line string) job {
	command := u.shell(t, "exec "+line+" 2>&1")
	output, err := command.StdoutPipe()
	must.Succeed(t, err)
	must.Succeed(t, command.Start())
	return job{command, bufio.NewReader(output)}
}

// await returns the first match of a pattern in the output.
func (j job) await(t *testing.T, pattern string) string {
	t.Helper()
	for said := ""; ; {
		line, err := j.output.ReadString('\n')
		if match := regexp.MustCompile(pattern).FindString(line); match != "" {
			return match
		} else if said += line; err != nil {
			t.Fatalf("it ended with no %s:\n%s", pattern, said)
		}
	}
}

func (j job) stop() {
	_ = j.Process.Kill()
	_ = j.Wait()
}

// kilogramMirror serves the real dataset under any commit. The download accepts no other.
func kilogramMirror(t *testing.T) string {
	folder := testenv.Data(t, "kilogram")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, path, _ := strings.Cut(r.URL.Path[1:], "/")
		http.ServeFileFS(w, r, os.DirFS(folder), path)
	}))
	t.Cleanup(server.Close)
	return server.URL
}
