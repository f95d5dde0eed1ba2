// Package cli is what the two commands share: parsing, interrupts and errors.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/memory"
)

// Flags point to a command's flags, which embed [device.Flags].
type Flags interface{ Announce() }

// Main fills flags from the command line and runs the chosen command, whose Run
// method may take a context and flags. An error becomes one line on standard
// error for each that it joins, and a non-zero exit.
func Main(name, description string, flags Flags) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt kills at once

	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	command := kong.Parse(flags, kong.Name(name), kong.Description(description), kong.Vars{"version": name + " " + version},
		kong.BindFor(ctx), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if err := run(command, flags); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		for line := range strings.Lines(err.Error()) {
			fmt.Fprintf(os.Stderr, "%s: %s\n", name, strings.TrimSpace(line))
		}
		os.Exit(1)
	}
}

func run(command *kong.Context, flags Flags) (err error) {
	defer cuda.Recover(&err)
	defer memory.Recover(&err)
	if err = command.Run(flags); err == nil {
		flags.Announce()
	}
	return err
}
