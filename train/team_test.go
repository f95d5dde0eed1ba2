package train_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/internal/teamtest"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

// divided returns a recipe that divides its work in every way, and counts the
// examples that this rank computes. No number of ranks divides its batch evenly.
func divided(o train.Options, computed *int) train.Recipe {
	const batch, width = 7, 4
	s := o.NewScope()
	tower := nn.Sequence{nn.NewLinear(s.In("in"), width, width).Then(tensor.Tanh), nn.NewBatchNorm(s.In("norm"), width), nn.Dropout(0.3)}
	codebook := nn.NewQuantizer(s.In("codebook"), nn.QuantizerConfig{Codes: 6, Width: width, Commitment: 1, Decay: 0.5, Restart: 0.6})
	head, rare := nn.NewLinear(s.In("head"), width, width), s.Param("rare", nn.Constant(1))
	adam := train.NewAdam(s.Params(), toyPreset().Adam)
	step := func(s *train.Step) error {
		t, data := s.Tape, reference.Random(s.Rand, batch, 2, width)
		partners, err := train.Distribute(s, 2*batch, func(first, count int, _ *rand.Rand) (partners []int, _ error) {
			for i := range count {
				partners = append(partners, (first+i+1)%(2*batch))
			}
			return partners, nil
		})
		if err != nil {
			return err
		}
		features := t.InShares(batch, func(first, count int) *autograd.Var {
			*computed += count
			return tower.Forward(t.Const(data.Narrow(0, first, count)).Reshape(-1, width))
		})
		loss := nn.CrossEntropy(features.MatMul(head.Forward(features).T()), partners) // each row against all the others
		loss = loss.Add(t.MeanInShares(batch, func(first, count int) *autograd.Var {
			codes, _, loss := codebook.Forward(features.Narrow(0, 2*first, 2*count))
			if first+count == batch { // the last example alone has a use for this weight
				loss = loss.Add(rare.On(t).Square().Scale(1 / float32(count)))
			}
			return loss.Add(head.Forward(codes).Square().Mean())
		}))
		if err := s.Minimize("shares", loss, adam); err != nil {
			return err
		}
		return s.MinimizeInParts("parts", batch, 2, func(t *autograd.Tape, first, count int) *autograd.Var {
			return head.Forward(t.Const(data.Narrow(0, first, count))).Tanh().Mean()
		}, adam)
	}
	return train.Recipe{Name: "divided", Config: toyPreset(), Kind: "divided", Model: toyPreset(), Params: s.Params(),
		Stages: []train.Stage{{Name: "fit", Steps: 8, Optimizers: []*train.Adam{adam}, Step: step}}}
}

// inTeam runs a recipe on each of some ranks.
func inTeam(t *testing.T, ranks int, o train.Options, recipe func(train.Options) train.Recipe) error {
	t.Helper()
	return errors.Join(teamtest.Run(t, ranks, func(member *teamtest.Member) error {
		o := o
		o.Team = member
		return train.Run(t.Context(), o, recipe(o))
	})...)
}

func TestRanksMatchOneProcess(t *testing.T) {
	lone := train.Options{Out: t.TempDir()}
	want := divided(lone, new(int))
	if err := train.Run(t.Context(), lone, want); err != nil {
		t.Fatal(err)
	}
	for ranks, wantComputed := range map[int][]int{2: {24, 32}, 3: {16, 16, 24}, 8: slices.Repeat([]int{56}, 8)} {
		o, recipes, computed := train.Options{Out: t.TempDir()}, make([]train.Recipe, ranks), make([]int, ranks)
		err := inTeam(t, ranks, o, func(o train.Options) train.Recipe {
			recipes[o.Team.Rank()] = divided(o, &computed[o.Team.Rank()])
			return recipes[o.Team.Rank()]
		})
		if err != nil || !slices.Equal(computed, wantComputed) {
			t.Fatalf("%d ranks computed %v examples: %v", ranks, computed, err)
		}
		for i, p := range recipes[ranks-1].Params {
			reference.Close(t, p.Name, p.Value, want.Params[i].Value, 1e-4)
		}
		teamtest.ExpectSameLosses(t, o.Out, lone.Out, 1e-4)
	}
}

func TestARecipeThatDividesNothingIsUnchangedAndOnlyRankZeroWrites(t *testing.T) {
	undisturbed, o := t.TempDir(), train.Options{Out: t.TempDir()}
	finish(t, train.Options{Out: undisturbed})
	elsewhere := filepath.Join(t.TempDir(), "another machine")
	failures := teamtest.Run(t, 2, func(member *teamtest.Member) error {
		o := train.Options{Out: []string{o.Out, elsewhere}[member.Rank()], Team: member}
		r := toy(o, carryOn)
		r.Stages[0].Finish = func(_ context.Context, folder string) error { return os.MkdirAll(folder, 0o777) }
		return train.Run(t.Context(), o, r)
	})
	if _, err := os.Stat(elsewhere); err == nil || errors.Join(failures...) != nil {
		t.Fatalf("rank 1 wrote, or %v", failures)
	}
	expectSameFolder(t, o.Out, undisturbed)
}

func TestATeamResumesAfterOneRankStops(t *testing.T) {
	undisturbed, o := t.TempDir(), train.Options{Out: t.TempDir(), Resume: true, CheckpointEvery: 1}
	finish(t, train.Options{Out: undisturbed})
	lost := errors.New("lost")
	for steps, want := range []error{3: context.Canceled, 5: lost, 8: context.Canceled} {
		if want == nil {
			continue
		}
		failures := teamtest.Run(t, 2, func(member *teamtest.Member) error {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			o := o
			o.Team = member
			return train.Run(ctx, o, toy(o, func(done int) error {
				if done < steps || member.Rank() == 0 {
					return nil
				} else if want == lost {
					return lost
				}
				cancel()
				return nil
			}))
		})
		if !errors.Is(failures[1], want) {
			t.Fatalf("stopping after %d steps: %v", steps, failures)
		}
	}
	var progress strings.Builder
	o.Progress = &progress
	expectSameRun(t, o, undisturbed)
	if !strings.Contains(progress.String(), "the run was on 2 ranks of") {
		t.Errorf("no word of the change in\n%s", &progress)
	}
	if err := os.Remove(filepath.Join(o.Out, nn.CheckpointFile)); err != nil {
		t.Fatal(err)
	}
	for range 2 { // from the checkpoint before, and then from none
		if err := inTeam(t, 2, o, func(o train.Options) train.Recipe { return toy(o, carryOn) }); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{nn.CheckpointFile, "checkpoint.previous.safetensors"} {
			_ = os.Remove(filepath.Join(o.Out, name))
		}
	}
	expectSameFolder(t, o.Out, undisturbed)
}

func TestRanksThatDisagreeAreStopped(t *testing.T) {
	alsoDo := func(r *train.Recipe, extra func(*train.Step)) {
		step := r.Stages[0].Step
		r.Stages[0].Step = func(s *train.Step) error { defer extra(s); return step(s) }
	}
	for want, stray := range map[string]func(*train.Recipe){
		"rank 1 has recipe = 'other', not recipe = 'toy' as on rank 0": func(r *train.Recipe) { r.Name = "other" },
		"drew different amounts from Step.Rand":                        func(r *train.Recipe) { alsoDo(r, func(s *train.Step) { s.Rand.Uint64() }) },
		"weights have drifted apart": func(r *train.Recipe) {
			alsoDo(r, func(*train.Step) { tensor.CPU{}.Fill(r.Params[0].Value, 0) })
		},
	} {
		expectError(t, inTeam(t, 2, train.Options{Out: t.TempDir()}, func(o train.Options) train.Recipe {
			r := toy(o, carryOn)
			if o.Team.Rank() == 1 {
				stray(&r)
			}
			return r
		}), want)
	}
}

func TestATeamFindsTheSourceOfANaN(t *testing.T) {
	expectError(t, inTeam(t, 2, train.Options{Out: t.TempDir()}, func(o train.Options) train.Recipe {
		r := divided(o, new(int))
		tensor.CPU{}.Fill(r.Params.Under("head")[0].Value, 3e38)
		return r
	}), "first in layer head")
}
