//go:build mpi

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/internal/teamtest"
	"github.com/gestalt/gestalt/nn"
)

// dieAt, in the environment, makes a process kill itself once a file exists.
const dieAt = "GESTALT_TEST_DIE_AT"

func init() {
	if path := os.Getenv(dieAt); path != "" {
		go func() {
			for range time.Tick(time.Millisecond) {
				if _, err := os.Stat(path); err == nil {
					self, _ := os.FindProcess(os.Getpid())
					_ = self.Kill()
				}
			}
		}()
	}
}

// shortRun returns the command line of a few steps of a recipe, less --out.
func shortRun(t *testing.T, recipe, config string) []string {
	t.Setenv("GOMAXPROCS", "1")
	path := filepath.Join(t.TempDir(), "short.toml")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(config, "; ", "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	words := slices.Concat([]string{os.Args[0]}, strings.Fields(recipe), []string{"--preset", "tiny", "--device", "cpu", "--resume", "--config", path})
	if recipe == "tangram" {
		words = append(words, "--data", kilogramtest.Folder(t))
	}
	return words
}

func onTwoRanks(words ...string) []string { return append([]string{"mpirun", "-n", "2"}, words...) }

// finish runs a command line to its end in a folder, which it returns.
func finish(t *testing.T, folder string, words []string) string {
	t.Helper()
	if text, err := output(t, slices.Concat(words, []string{"--out", folder})...); err != nil || strings.Count(text, "wrote ") != 1 {
		t.Fatalf("%v: %v\n%s", words, err, text)
	}
	return folder
}

const shortTokenizer = "tokenizer = {steps = 8, validation = 2}"

func TestTwoRanksMatchOne(t *testing.T) {
	for recipe, config := range map[string]string{
		"ucgs --method likelihood": shortTokenizer + "; solver = {steps = 5, validation = 2}",
		"ucgs":                     "validation = 1; perception = {steps = 2, adam.rate = 1e-4}; rules.steps = 2; solver = {steps = 2, adam.rate = 1e-4}; drawing.steps = 2",
		"tangram":                  "contrastive.steps = 3; imitation.steps = 3; self_play = {rounds = 1, games = 4, validation = 1, search.gumbel = 0.0}",
	} {
		t.Run(recipe, func(t *testing.T) {
			words := shortRun(t, recipe, config)
			teamtest.ExpectSameLosses(t, finish(t, t.TempDir(), onTwoRanks(words...)), finish(t, t.TempDir(), words), 1e-3)
		})
	}
}

func TestAKilledRankEndsTheJobAndItResumes(t *testing.T) {
	words := append(shortRun(t, "vqvae", shortTokenizer), "--checkpoint-every", "1ns")
	folder, undisturbed := t.TempDir(), finish(t, t.TempDir(), onTwoRanks(words...))

	rank := slices.Concat(words, []string{"--out", folder})
	doomed := []string{":", "-n", "1", "env", dieAt + "=" + filepath.Join(folder, "checkpoint.previous.safetensors")}
	text, err := output(t, slices.Concat([]string{"mpirun", "-n", "1"}, rank, doomed, rank)...)
	if _, missing := os.Stat(filepath.Join(folder, nn.ModelFile)); err == nil || missing == nil || !strings.Contains(text, "on 2 ranks") {
		t.Fatalf("want a job that began, and failed: %v\n%s", err, text)
	}
	got, _ := os.ReadFile(filepath.Join(finish(t, folder, onTwoRanks(words...)), nn.ModelFile))
	if want, err := os.ReadFile(filepath.Join(undisturbed, nn.ModelFile)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the resumed model differs: %v", err)
	}
}

func TestAnErrorEndsTheJob(t *testing.T) {
	words := append(shortRun(t, "vqvae", "colour = 1"), "--out", t.TempDir())
	if text, err := output(t, onTwoRanks(words...)...); err == nil || !strings.Contains(text, "unknown key colour") {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestALibraryThatIgnoresTheLauncherIsRefused(t *testing.T) {
	words := append(shortRun(t, "vqvae", shortTokenizer), "--out", t.TempDir())
	t.Setenv("OMPI_COMM_WORLD_SIZE", "2")
	t.Setenv("GESTALT_MPI_LIBRARY", "libmpich.so.12")
	if text, err := output(t, words...); err == nil || !strings.Contains(text, "started 2 ranks, but the library sees 1") {
		t.Errorf("%v\n%s", err, text)
	}
}
