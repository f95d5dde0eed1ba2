//go:build kills

package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gestalt/gestalt/internal/killtest"
	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/nn"
)

// It trains every recipe at least twice, which is why it needs "-tags kills".
func TestKilledRecipesResumeToTheSameBytes(t *testing.T) {
	const killsEach, never = 20, 1000 * time.Hour
	for i, recipe := range []string{"tangram", "clip", "rect", "rect --method ppo-adversarial", "rect --method diffusion", "vqvae", "ucgs", "ucgs --method likelihood"} {
		t.Run(recipe, func(t *testing.T) {
			args, rng := append(strings.Fields(recipe), "--preset", "tiny", "--resume"), rand.New(rand.NewPCG(1, uint64(i)))
			if recipe == "tangram" || recipe == "clip" {
				args = append(args, "--data", kilogramtest.Folder(t))
			}
			train := func(patience time.Duration, checkpointEvery string) (model []byte, kills int) {
				out := t.TempDir()
				kills = killtest.Run(t, rng, patience, asProgram+"=1", slices.Concat(args, []string{"--out", out, "--checkpoint-every", checkpointEvery})...)
				model, err := os.ReadFile(filepath.Join(out, nn.ModelFile))
				if err != nil {
					t.Fatal(err)
				}
				return model, kills
			}
			want, total := train(never, "0")
			for total < killsEach {
				got, kills := train(200*time.Millisecond, "50ms")
				if total += kills; !bytes.Equal(got, want) {
					t.Fatalf("the model differs after %d kills", kills)
				}
			}
			t.Log(total, "kills")
		})
	}
}
