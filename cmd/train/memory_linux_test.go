package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// Every setting is in its range. The limit keeps the machine safe if nothing else refuses them.
func TestWhatWouldExhaustMemoryIsRefused(t *testing.T) {
	const huge = "{layers = 256, width = 8192, hidden = 32768}"
	const tooMany, noRoom = `the model has \d+ parameters, so .* 32 GiB`, `out of memory: \d+ MiB more are needed, and .* leaves \d+; .*`
	for name, c := range map[string]struct{ recipe, method, config, want string }{
		"a policy":          {"rect", "", "model.policy.board.width = 8192\nmodel.policy.fusion = " + huge, tooMany},
		"a diffusion model": {"rect", "diffusion", "methods.diffusion.model = " + huge, tooMany},
		"a large policy": {"rect", "", "model.policy.board.width = 2048\nmodel.policy.fusion = {layers = 8, width = 2048, hidden = 8192}",
			`the model has \d+ parameters: ` + noRoom},
		"pictures": {"rect", "", "contrastive.batch = 1000\nmodel.reward.cnn = {side = 1024, channels = [1, 1, 1], strides = [3, 3, 3]}",
			"stage contrastive, step 0: " + noRoom},
		"activations": {"rect", "", "model.reward.cnn = {side = 256, channels = [4096, 1, 1], strides = [1, 3, 3]}", "stage contrastive, step 0: " + noRoom},
	} {
		config := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(config, []byte(c.config), 0o666); err != nil {
			t.Fatal(err)
		}
		text, err := output(t, "sh", "-c", `ulimit -v 4000000 && GOMAXPROCS=2 exec "$@"`, "sh", os.Args[0], c.recipe, "--method="+c.method,
			"--preset=tiny", "--device=cpu", "--config", config, "--out", t.TempDir())
		if err == nil || !regexp.MustCompile(`(?m)^train: `+c.want+`\n\z`).MatchString(text) {
			t.Errorf("%s: %v\n%.1000s", name, err, text)
		}
	}
}
