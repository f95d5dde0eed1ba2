// Gestalt composes tangrams, packs rectangles and solves visual puzzles.
// Run "gestalt --help" for its commands.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/gestalt/gestalt/internal/cli"
	"github.com/gestalt/gestalt/internal/device"
)

const description = `Compose tangrams, pack rectangles and solve visual puzzles.

Examples:

  gestalt compose "a swan" -o swan.svg
  gestalt pack --region 7x5 --pieces 1x2:3,2x3:2
  gestalt solve RAVEN_8_test.npz`

type flags struct {
	Compose composeCommand `cmd:"" help:"Make a tangram that looks like some words."`
	Pack    packCommand    `cmd:"" help:"Pack rectangles into a region."`

	Solve solveCommand `cmd:"" help:"Choose the missing panel of visual puzzles."`

	Inspect inspectCommand `cmd:"" help:"Show a model's layers, tensors and graph."`

	Serve serveCommand `cmd:"" help:"Open the studio: compose, solve and look inside models in a browser."`

	Eval evalCommand `cmd:"" help:"Measure models."`
	Data dataCommand `cmd:"" help:"Fetch or make datasets."`

	Doctor doctorCommand `cmd:"" help:"Show the CPU, the GPU driver and the GPU's self-check."`

	JSON bool `help:"Write one JSON object per line."`
	device.Flags
	Version kong.VersionFlag `help:"Print the version."`
}

// report prints one result: as a line of JSON, or as its text.
func (f *flags) report(result fmt.Stringer) error {
	if f.JSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	_, err := fmt.Println(result)
	return err
}

func main() { cli.Main("gestalt", description, &flags{}) }
