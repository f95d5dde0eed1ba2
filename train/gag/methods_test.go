package gag

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	compare "github.com/gestalt/gestalt/eval/methods"
	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/diffusion"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

// measure returns the percentages of a run's rows, each under "METHOD: FIGURE".
func measure(t *testing.T, folder, data, method string, o compare.Options) map[string]float64 {
	t.Helper()
	suite := compare.Tangram
	if data == "" {
		suite = compare.Rect
	}
	o.Data, o.Runs, o.Only = data, []string{folder}, regexp.MustCompile(regexp.QuoteMeta(folder+": ")+method)
	rows, err := suite(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	figures := map[string]float64{}
	for _, row := range rows {
		for _, f := range slices.Backward(row.Figures) {
			figures[row.Method+": "+f.Name] = f.Percent
		}
	}
	return figures
}

// following returns the options of a method that starts from a run, with testdata/methods.toml.
func following(t *testing.T, method, from, data string) train.Options {
	o := configure(t, small(t, data), strings.Replace(string(read(t, "testdata", "methods.toml")), "FROM", from, 1))
	o.Method = method
	return o
}

func must(t *testing.T, run recipe, o train.Options) string {
	t.Helper()
	if err := run(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	return o.Out
}

// sticks is a tiny task: two 1x5 pieces go anywhere, but the prompt says which way up.
func sticks(string) (task, error) {
	start, err := rect.Problem{Pieces: []rect.Stock{{Size: rect.Size{W: 1, H: 5}, Count: 2}}}.Start(rect.RegionLearned)
	var examples []example
	for i, prompt := range slices.Repeat([]string{"upright", "flat"}, 5) {
		examples = append(examples, example{prompts: []string{prompt}, start: start, build: func(rng *rand.Rand) (actions []int) {
			for s := env.State(start); !s.Done(); s = s.Step(actions[s.Len()]) {
				right := slices.DeleteFunc(s.Legal(nil), func(action int) bool { return s.Placement(action).Shape%2 != i%2 })
				actions = append(actions, right[rng.IntN(len(right))])
			}
			return actions
		}})
	}
	return task{compose.Rect, 4, examples, examples}, err
}

func onSticks(ctx context.Context, o train.Options) error { return run(ctx, o, rectDefault, sticks) }

// obedience is the share of pieces that are sticks and lie as their prompt says. Chance is at most a half.
func obedience(t *testing.T, perform performer) (share float64) {
	task, _ := sticks("")
	figures, _, err := perform(t.Context(), slices.Repeat(task.train, 10), slices.Repeat([]string{"upright", "flat"}, 50), rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	for i, figure := range figures {
		for _, p := range (rect.Problem{}).FromCanvas(figure) {
			if [2]int{p.H, p.W}[i%2] == 5 {
				share += 0.5 / float64(len(figures))
			}
		}
	}
	return share
}

// decoder returns a run's reward model, and a performer that draws from its policy.
func decoder(t *testing.T, folder string, mask env.Mask) (*clip.Model, performer) {
	m, err := compose.Load(archive(t, folder), tensor.CPU{}, compose.Rect)
	if err != nil {
		t.Fatal(err)
	}
	return m.Reward, func(ctx context.Context, examples []example, prompts []string, rng *rand.Rand) ([]env.Figure, train.Metrics, error) {
		var requests []compose.Request
		for i, e := range examples {
			requests = append(requests, compose.Request{Prompt: prompts[i], Start: mask.Apply(e.start)})
		}
		games, err := m.Decode(ctx, requests, 1, rng)
		return compose.Figures(games), nil, err
	}
}

// The policy is shown no demonstration, so it can learn what the prompts mean only from the reward.
func TestEveryWayOfPlayingLearnsFromTheReward(t *testing.T) {
	shared := must(t, onSticks, following(t, "pretrain", "", ""))
	pretrained, policy := decoder(t, shared, env.ExactMask)
	if before := obedience(t, policy); before > 0.6 {
		t.Fatalf("%.2f of the pieces obey before any play", before)
	}
	for _, name := range []string{"gag", "gag-ppo", "gag-scratch", "muzero", "ppo", "ppo-adversarial"} {
		o := following(t, name, shared, "")
		o.Seed++
		reward, policy := decoder(t, must(t, onSticks, o), env.ExactMask)
		if after := obedience(t, policy); after < 0.75 {
			t.Errorf("%s: %.2f of the pieces obey", name, after)
		}
		was, is := pretrained.TextProjection.Weight.Value.Floats(), reward.TextProjection.Weight.Value.Floats()
		if fixed := slices.Equal(was, is); fixed != (name == "muzero" || name == "ppo") {
			t.Errorf("%s: that the reward model is unchanged is %t", name, fixed)
		}
		if akin := slices.EqualFunc(was, is, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.05 }); akin == (name == "gag-scratch") {
			t.Errorf("%s: that the reward model began as the shared one is %t", name, akin)
		}
	}
}

// With no mask, the policy must also learn that no other kind of piece is in stock.
func TestAutoregressionLearnsWhatNoMaskTells(t *testing.T) {
	_, policy := decoder(t, must(t, onSticks, following(t, "autoregressive", "", "")), env.NoMask)
	if share := obedience(t, policy); share < 0.9 {
		t.Errorf("%.2f of the pieces obey", share)
	}
}

func TestDiffusionLearnsWhatThePromptSays(t *testing.T) {
	m, _, err := nn.Load(archive(t, must(t, onSticks, following(t, "diffusion", "", ""))), tensor.CPU{}, diffusion.Kind(compose.Rect), diffusion.New)
	if err != nil {
		t.Fatal(err)
	}
	if share := obedience(t, (&diffuser{Model: m}).perform); share < 0.85 {
		t.Errorf("%.2f of the pieces obey", share)
	}
}

func TestGuidanceKeepsDiffusionInTheRegion(t *testing.T) {
	got := measure(t, must(t, Rect, following(t, "diffusion", "", "")), "", "diffusion", compare.Options{Limit: 30, All: true, Guidances: []float64{0, 10}})
	const row = "diffusion, guided by the true region, β = "
	if got[row+"10: easy"] < got[row+"0: easy"]+30 || got[row+"10: valid"] <= got[row+"0: valid"] {
		t.Errorf("got %v", got)
	}
}

func TestTheRewardModelsTwinMayNotJudge(t *testing.T) {
	data := kilogramtest.Folder(t)
	const sizes = "cnn = {side = 16, channels = [8, 16], strides = [2, 2]}, text = {width = 16, hidden = 16}"
	twin := must(t, Clip, configure(t, small(t, data), "model = {"+sizes+"}\ncontrastive.steps = 5"))
	_, err := compare.Tangram(t.Context(), compare.Options{Data: data, Runs: []string{must(t, Tangram, following(t, "pretrain", "", data))}, Judge: twin, Limit: 1})
	if !strings.Contains(fmt.Sprint(err), "the judge is akin") {
		t.Errorf("got %v", err)
	}
}

func TestMethodsResumeToTheSameBytes(t *testing.T) {
	data := kilogramtest.Own(t, "swan,swan\ncat,cat\nfox,fox\nboat,boat", "swan", "cat", "fox", "boat")
	shared := must(t, Tangram, following(t, "pretrain", "", data))
	for method, stop := range map[string]string{"ppo-adversarial": "self-play 6/", "diffusion": "diffusion 100/"} {
		whole, broken := must(t, Tangram, following(t, method, shared, data)), following(t, method, shared, data)
		ctx, cancel := context.WithCancel(t.Context())
		broken.Resume, broken.Progress = true, interrupter{stop, cancel}
		if err := Tangram(ctx, broken); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if !bytes.Equal(read(t, whole, nn.ModelFile), read(t, must(t, Tangram, broken), nn.ModelFile)) {
			t.Errorf("resuming changed the model of %s", method)
		}
		if method == "diffusion" {
			if got := measure(t, whole, data, "diffusion, snapped", compare.Options{Limit: 2}); got["diffusion, snapped to the rules, β = 0.1: valid"] != 100 {
				t.Errorf("got %v", got)
			}
		}
	}
}
