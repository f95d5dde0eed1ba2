package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/env/tangram"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/internal/kilogramtest"
)

const (
	tangramModel = "../../nn/pretrained/tangram.safetensors"
	rectModel    = "../../nn/pretrained/rect.safetensors"
)

func TestComposeKeepsItsContract(t *testing.T) {
	dir := t.TempDir()
	prompts, sheet := filepath.Join(dir, "prompts.txt"), filepath.Join(dir, "sheet.svg")
	if err := os.WriteFile(prompts, []byte("\ufeffA Swán\r\n\r\nzzyzx cat\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	o := gestalt(t, "compose", "--prompts", prompts, "-n", "2", "--gumbel", "1", "--json", "-o", sheet)
	lines := decoded[struct {
		Prompt string
		Score  *float64
		Pieces []struct {
			Kind   string
			Points [][2]float64
		}
	}](t, o)
	if len(lines) != 4 || lines[0].Prompt != "A Swán" || lines[3].Prompt != "zzyzx cat" || !strings.Contains(o.stderr, "unknown words: zzyzx") {
		t.Fatalf("%+v", o)
	}
	areas := map[string]float64{"small-triangle": 8, "medium-triangle": 16, "large-triangle": 32, "square": 16, "parallelogram": 16}
	for _, line := range lines {
		var figure env.Figure
		for _, p := range line.Pieces {
			var corners []env.Point
			for _, point := range p.Points {
				corners = append(corners, env.Point{X: point[0], Y: point[1]})
			}
			piece := env.NewPiece(0, corners...)
			if figure = append(figure, piece); float32(piece.Area()) != float32(areas[p.Kind]) {
				t.Errorf("a %s has area %v", p.Kind, piece.Area())
			}
		}
		if line.Score == nil || !eval.ValidTangram(figure) {
			t.Errorf("no score, or not a tangram: %v", line)
		}
	}
	if svg, err := os.ReadFile(sheet); strings.Count(string(svg), "<polygon") != 4*7 {
		t.Errorf("the sheet does not have four figures; %v", err)
	}
}

func TestABadPromptCostsTheOthersNothing(t *testing.T) {
	prompts := filepath.Join(t.TempDir(), "prompts.txt")
	if err := os.WriteFile(prompts, []byte("zzyzx\ncat\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	o := gestalt(t, "compose", "--prompts", prompts)
	if o.status == 0 || !strings.HasPrefix(o.stdout, "cat (score ") || !strings.Contains(o.stderr, `prompts.txt: prompt "zzyzx"`) {
		t.Errorf("got %+v", o)
	}
}

func TestComposeDrawsInTheTerminal(t *testing.T) {
	o := gestalt(t, "compose", "a swan")
	if !strings.HasPrefix(o.stdout, "a swan (score ") || strings.Count(o.stdout, "█") < 50 || o != gestalt(t, "compose", "a", "swan", "--model", tangramModel) {
		t.Errorf("want the same drawing twice, got %+v", o)
	}
}

func TestComposeCompletesPinnedPieces(t *testing.T) {
	t.Chdir(t.TempDir())
	first := gestalt(t, "compose", "cat", "--json", "-o", "cat.svg")
	if err := os.WriteFile("cat.json", []byte(first.stdout), 0o666); err != nil {
		t.Fatal(err)
	}
	want := decoded[composition](t, first)[0].Pieces[:3]
	for _, file := range []string{"cat.json", "cat.svg"} {
		got := decoded[composition](t, gestalt(t, "compose", "boat", "--json", "--pin", file, "--keep", "3,1,2"))[0].Pieces
		moved, _, err := tangram.Assemble(got[:3])
		kept, _, _ := tangram.Assemble(want)
		if err != nil || len(got) != 7 || moved.Key() != kept.Key() {
			t.Errorf("%s: got %v, want seven pieces that start with %v", file, got, want)
		}
	}
	requireRefusal(t, "holds a whole tangram", "compose", "cat", "--pin", "cat.json")
	requireRefusal(t, "--keep 8: cat.json has pieces 1 to 7", "compose", "cat", "--pin", "cat.json", "--keep", "8")
	requireRefusal(t, "--keep needs --pin", "compose", "cat", "--keep", "1")
}

func TestPackKeepsItsContract(t *testing.T) {
	type line struct {
		Success    bool
		Placements []rect.Placement
		Reason     string
	}
	pack := func(region string, more ...string) line {
		return decoded[line](t, gestalt(t, append(more, "--json", "--region", region, "--pieces", "1x2:3,2x3:2")...))[0]
	}
	problem := rect.Problem{Region: rect.Size{W: 7, H: 5}, Pieces: []rect.Stock{{Size: rect.Size{W: 1, H: 2}, Count: 3}, {Size: rect.Size{W: 2, H: 3}, Count: 2}}}
	if got := pack("7x5", "pack"); !got.Success || !problem.SolvedBy(got.Placements) {
		t.Errorf("enforced: %+v", got)
	}
	if got := pack("7x5", "pack", "--learned-region"); len(got.Placements) != 5 || got.Success != problem.SolvedBy(got.Placements) {
		t.Errorf("learned: %+v", got)
	}
	if got := pack("4x4", "pack"); got.Success || got.Placements == nil || !strings.Contains(got.Reason, "no packing can exist") {
		t.Errorf("too small: %+v", got)
	}
	if got := pack("4x4", "pack", "--learned-region"); got.Success || !strings.Contains(got.Reason, "no packing can exist") {
		t.Errorf("too small, learned: %+v", got)
	}
}

func TestEvalTangram(t *testing.T) {
	rows := decoded[eval.Row](t, gestalt(t, "eval", "tangram", "--json", "--data", kilogramtest.Folder(t),
		"--only", "one game|retrieval", "--limit", "4", "--gumbel", "0.5", "--inception", "none"))
	if len(rows) != 2 || rows[0].Label() != "embedded: search, one game, g = 0.5" || rows[0].Figures[0].Distance == nil || rows[0].Figures[3].Percent != 100 {
		t.Errorf("got %+v", rows)
	}
}

func TestCompositionRefusals(t *testing.T) {
	truncated := filepath.Join(t.TempDir(), "cut.safetensors")
	whole, err := os.ReadFile(rectModel)
	if err == nil {
		err = os.WriteFile(truncated, whole[:len(whole)/2], 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"give a prompt":                      {"compose"},
		"\"the zzyzx\": the model knows no":  {"compose", "the zzyzx"},
		"the limit is 16":                    {"compose", strings.Repeat("cat ", 17)},
		"-n is 0":                            {"compose", "cat", "-n", "0"},
		"gumbel is -1":                       {"compose", "cat", "--gumbel=-1"},
		"cat.jpg: a picture's name must end": {"compose", "cat", "-o", "cat.jpg"},
		"absent/cat.svg: ":                   {"compose", "cat", "-o", "absent/cat.svg"},
		"takes no --data":                    {"eval", "rect", "--data", "somewhere"},
		"takes none of the flags of tangram": {"eval", "reasoning", "--limit", "3"},
		"only the reasoning suite takes":     {"eval", "rect", "--by-config"},
		"mistyped: no such file":             {"eval", "rect", "--runs", "mistyped"},
		"no row's name matches":              {"eval", "rect", "--only", "zzz"},
		"a temperature is -1":                {"eval", "rect", "--temperature=-1"},
		"absent.txt: no such file":           {"compose", "--prompts", "absent.txt"},
		"absent: no such file":               {"compose", "cat", "--model", "absent"},
		"cut.safetensors: truncated":         {"compose", "cat", "--model", truncated},
		"holds a \"rect\" model":             {"compose", "cat", "--model", rectModel},
		"--region: size \"7\"":               {"pack", "--region", "7", "--pieces", "1x2"},
		"takes only 1x2, 2x3 and 1x5":        {"pack", "--region", "7x5", "--pieces", "4x4", "--learned-region"},
		"need --learned-region":              {"pack", "--region", "7x5", "--pieces", "1x2", "--model", rectModel},
		"needs --data":                       {"eval", "tangram"},
	} {
		requireRefusal(t, want, args...)
	}
}
