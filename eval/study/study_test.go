package study

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/nn/pretrained"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

// marked makes a study of ten pairs in which only the generated figures have a piece.
func marked(t *testing.T) (dir string) {
	d := design{Seed: 1}
	for i := range 10 {
		d.Pairs = append(d.Pairs, pair{Prompt: fmt.Sprint(i), Source: fmt.Sprint(i), Generated: Shape{nil}})
	}
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, PairsFile), must.Have(json.Marshal(d)), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

func opened(t *testing.T, dir string) *Study {
	s := must.Have(Open(dir))
	t.Cleanup(func() { s.Close() })
	return s
}

// take answers some trials, the first wins of them for the generated figure.
func take(t *testing.T, s *Study, name string, trials, wins int) (prompts []string, generatedOn []Side) {
	for i := range trials {
		trial, sides := must.Have(s.Next(name)), []Side{Left, Right}
		if trial.Left == nil {
			slices.Reverse(sides)
		}
		prompts, generatedOn = append(prompts, trial.Prompt), append(generatedOn, sides[0])
		if i >= wins {
			slices.Reverse(sides)
		}
		if err := s.Answer(name, trial.Number, sides[0]); err != nil {
			t.Fatal(err)
		}
	}
	return prompts, generatedOn
}

func TestEachParticipantHasTheirOwnOrderAndSides(t *testing.T) {
	s := opened(t, marked(t))
	first, firstSides := take(t, s, "p1", 10, 0)
	second, secondSides := take(t, s, "p2", 10, 0)
	if slices.Equal(first, second) || slices.Equal(firstSides, secondSides) || strings.Join(slices.Sorted(slices.Values(first)), "") != "0123456789" {
		t.Errorf("want every pair once, dealt differently: %v %v, %v %v", first, firstSides, second, secondSides)
	}
	if lefts := strings.Count(fmt.Sprint(firstSides), "left"); lefts != 5 || must.Have(s.Next(" p1 ")) != nil {
		t.Errorf("%d of ten on the left, or an eleventh trial", lefts)
	}
}

func TestResults(t *testing.T) {
	s := opened(t, marked(t))
	take(t, s, "p1", 10, 4)
	take(t, s, "p2", 10, 5)
	take(t, s, "p3", 10, 6)
	take(t, s, "p4", 2, 1)
	got := s.Results()
	// Student's t is 4.3027 at two degrees of freedom, and the standard error is 10/√3.
	want := []eval.Figure{{Percent: 40, Low: 16.82, High: 68.73, N: 10}, {Percent: 50, Low: 33.63, High: 66.37, N: 32}, {Percent: 50, Low: 25.16, High: 74.84, N: 3}}
	if diff := cmp.Diff(want, []eval.Figure{got.Participants[0], *got.Pooled, *got.Mean}, cmpopts.EquateApprox(0, 0.01), cmpopts.IgnoreFields(eval.Figure{}, "Name")); diff != "" {
		t.Error(diff)
	}
}

func TestAgreementIsNotCertainty(t *testing.T) {
	s := opened(t, marked(t))
	take(t, s, "p1", 10, 5)
	take(t, s, "p2", 10, 5)
	if r := s.Results(); r.Mean.Low != r.Pooled.Low || r.Mean.High != r.Pooled.High {
		t.Errorf("got %+v, want the interval of %+v", r.Mean, r.Pooled)
	}
}

func TestAnswersOutliveACrashAndAnEditor(t *testing.T) {
	for name, change := range map[string]func(string) string{
		"a torn line":      func(log string) string { return log + `{"participant":"p1","tri` },
		"no final newline": strings.TrimSpace,
		"a BOM":            func(log string) string { return "\uFEFF" + log },
		"CRLF and a blank": func(log string) string { return strings.ReplaceAll(log, "\n", "\r\n") + "\r\n" },
	} {
		dir := marked(t)
		s, path := opened(t, dir), filepath.Join(dir, AnswersFile)
		take(t, s, "p1", 3, 3)
		saved := string(must.Have(os.ReadFile(path))) // before any Close
		s.Close()
		if err := os.WriteFile(path, []byte(change(saved)), 0o666); err != nil {
			t.Fatal(err)
		}
		s = opened(t, dir)
		take(t, s, "p1", 1, 0)
		s.Close()
		if got := opened(t, dir).Results().Pooled; got.N != 4 || got.Percent != 75 {
			t.Errorf("%s: got %+v, want three of four", name, got)
		}
	}
}

func TestNoAnswerIsAcceptedIntoAFileThatHasChanged(t *testing.T) {
	for name, change := range map[string]func(path string, log []byte) error{
		"removed":  func(path string, _ []byte) error { return os.Remove(path) },
		"replaced": atomicfile.WriteBytes,
		"edited":   func(path string, log []byte) error { return os.WriteFile(path, append([]byte("\n"), log...), 0o666) },
	} {
		dir := marked(t)
		s, path := opened(t, dir), filepath.Join(dir, AnswersFile)
		take(t, s, "p1", 1, 0)
		if change(path, must.Have(os.ReadFile(path))) != nil {
			continue // Windows lets no program remove an open file
		}
		if err := s.Answer("p1", 2, Left); !strings.Contains(fmt.Sprint(err), "not saved") || s.Results().Pooled.N != 1 {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAMistypedLastLineIsNotTakenForATornOne(t *testing.T) {
	const log = `{"participant":p1,"trial":1}`
	dir := marked(t)
	path := filepath.Join(dir, AnswersFile)
	os.WriteFile(path, []byte(log), 0o666)
	if _, err := Open(dir); !strings.Contains(fmt.Sprint(err), "line 1") || string(must.Have(os.ReadFile(path))) != log {
		t.Errorf("got %v, or the line is gone", err)
	}
}

func TestRefusals(t *testing.T) {
	dir, damaged := marked(t), marked(t)
	s := opened(t, dir)
	take(t, s, "p1", 1, 0)
	_, twice := Open(dir)
	os.WriteFile(filepath.Join(damaged, AnswersFile), []byte(`{"participant":"p1","trial":1,"side":"left","source":"x"}`+"\n"), 0o666)
	_, foreign := Open(damaged)
	for want, err := range map[string]error{
		"another process": twice, "line 1: the answer is to other pairs": foreign,
		"trial 1 is not open": s.Answer("p1", 1, Left), "trial 3 is not open": s.Answer("p1", 3, Left),
		"neither left nor right": s.Answer("p1", 2, "both"), "1 to 40 characters": s.Answer(" ", 1, Left),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := s.Results().Pooled.N; got != 1 {
		t.Errorf("%d answers count", got)
	}
}

func TestCreatePairsEachLabelWithItsOwnFigure(t *testing.T) {
	m := must.Have(compose.Load(must.Have(pretrained.Tangram("")), tensor.CPU{}, compose.Tangram))
	m.Config.Attempts = 1
	examples, dir := must.Have(kilogram.Load(kilogramtest.Folder(t))).Heldout, filepath.Join(t.TempDir(), "new")
	if err := Create(t.Context(), dir, m, examples, 11, 1); !strings.Contains(fmt.Sprint(err), "cannot make 11 pairs") {
		t.Errorf("from ten figures: %v", err)
	}
	if err := Create(t.Context(), dir, m, examples, 2, 1); err != nil {
		t.Fatal(err)
	}
	pairs := opened(t, dir).Pairs
	for _, p := range pairs {
		source := examples[slices.IndexFunc(examples, func(e kilogram.Example) bool { return e.ID == p.Source })]
		if !slices.Contains(source.Names(), p.Prompt) || !cmp.Equal(p.Human, shapeOf(source.Figure)) || len(p.Generated) != 7 || cmp.Equal(p.Human, p.Generated) {
			t.Errorf("got %+v", p)
		}
	}
	if err := Create(t.Context(), dir, m, examples, 2, 2); len(pairs) != 2 || !strings.Contains(fmt.Sprint(err), "already has") {
		t.Errorf("%d pairs; a second time: %v", len(pairs), err)
	}
}
