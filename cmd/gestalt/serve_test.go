package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/gestalt/gestalt/internal/kilogramtest"
)

func TestServeListensOnLoopbackByDefault(t *testing.T) {
	var f flags
	if _, err := kong.Must(&f).Parse([]string{"serve"}); err != nil || f.Serve.Addr != "127.0.0.1:8080" {
		t.Errorf("got %q, %v", f.Serve.Addr, err)
	}
}

func TestServeStartsAStudyAndSaysWhereItIs(t *testing.T) {
	command := exec.CommandContext(t.Context(), os.Args[0], "serve", "--json", "--addr", "127.0.0.1:0", "--data", kilogramtest.Folder(t), "--pairs", "1")
	command.Env, command.Dir = append(os.Environ(), asProgram+"=1"), t.TempDir()
	stdout, _ := command.StdoutPipe() // Start reports any failure
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { command.Wait() })
	var at listening
	if err := json.NewDecoder(stdout).Decode(&at); err != nil {
		t.Fatal(err)
	}
	response, err := http.Get(at.URL + "api/study")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if results, _ := io.ReadAll(response.Body); !strings.Contains(string(results), `"pairs":1`) {
		t.Errorf("got %s", results)
	}
}

func TestServeRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	for flag, want := range map[string]string{
		"--runs": "absent: no such file", "--composer": "absent: no such file", "--solver": "absent: no such file",
		"--study": "absent: has no study", "--addr": "missing port",
	} {
		requireRefusal(t, want, "serve", "--addr", "127.0.0.1:0", flag, "absent")
	}
}
