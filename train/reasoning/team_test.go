package reasoning

import (
	"runtime"
	"testing"

	"github.com/gestalt/gestalt/internal/teamtest"
)

func TestTwoRanksMatchOne(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // a batch of 16 then has the same two parts on one rank as on two
	for method, config := range map[string]string{
		Likelihood: "tokenizer = {steps = 3, batch = 5, validation = 1}\nsolver = {steps = 3, batch = 16, validation = 1}",
	} {
		t.Run(method, func(t *testing.T) { teamtest.ExpectRanksToMatch(t, UCGS, quick(t, method, config)) })
	}
}
