package reasoning

import (
	"runtime"
	"testing"

	"github.com/gestalt/gestalt/internal/teamtest"
)

func TestTwoRanksMatchOne(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // a batch of 16 then has the same two parts on one rank as on two
	// At the usual rates, Adam would magnify one ReLU that rounds the other way.
	const gentle = "{steps = 2, batch = 9, adam.rate = 1e-4}\n"
	const unlabelled = "validation = 1\nsolver = " + gentle + "drawing = " + gentle
	for method, config := range map[string]string{
		Contrastive:  unlabelled + "perception = " + gentle + "rules = " + gentle,
		NoAttributes: unlabelled,
		Likelihood:   "tokenizer = {steps = 3, batch = 5, validation = 1}\nsolver = {steps = 3, batch = 16, validation = 1}",
	} {
		t.Run(method, func(t *testing.T) { teamtest.ExpectRanksToMatch(t, UCGS, quick(t, method, config)) })
	}
}
