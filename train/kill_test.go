package train_test

import (
	"context"
	"log"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/gestalt/gestalt/internal/killtest"
	"github.com/gestalt/gestalt/train"
)

// toyFolder, in the environment, makes the test binary train the toy there, with a checkpoint at every step.
const toyFolder = "GESTALT_TEST_TOY_FOLDER"

func TestMain(m *testing.M) {
	o := train.Options{Out: os.Getenv(toyFolder), Resume: true, CheckpointEvery: 1}
	if o.Out == "" {
		m.Run()
	} else if err := train.Run(context.Background(), o, toy(o, carryOn)); err != nil {
		log.Fatal(err)
	}
}

func TestKilledRunsResumeToTheSameBytes(t *testing.T) {
	undisturbed, rng := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	finish(t, train.Options{Out: undisturbed})
	wanted := 100
	if testing.Short() {
		wanted = 10
	}
	for kills := 0; kills < wanted; {
		folder := t.TempDir()
		kills += killtest.Run(t, rng, 20*time.Millisecond, toyFolder+"="+folder)
		expectSameFolder(t, folder, undisturbed)
	}
}
