package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/eval/study"
	"github.com/gestalt/gestalt/internal/studio"
	"github.com/gestalt/gestalt/search/compose"
)

type serveCommand struct {
	Addr     string   `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen (default: ${default}). Port 0 takes any free one."`
	Host     []string `placeholder:"NAME" help:"Names to answer to, besides localhost and the address."`
	Composer string   `placeholder:"FILE|DIR" help:"A tangram model (default: the embedded one)."`
	Solver   string   `placeholder:"FILE|DIR" help:"A puzzle model (default: the embedded one)."`
	Runs     []string `placeholder:"DIR" sep:"none" help:"Run folders, or folders of them (default: runs)."`
	More     []string `arg:"" optional:"" name:"dir" help:"More of them, so that --runs A B works."`

	Study string `placeholder:"DIR" help:"The folder of the study's pairs and answers (default: study)."`
	Data  string `placeholder:"DIR" help:"KiloGram, from which to start a study if that folder has none."`
	Pairs int    `default:"50" help:"Pairs in a new study."`
	Seed  uint64 `default:"1" help:"Seed of a new study."`
}

// listening is the output of serve.
type listening struct {
	URL string `json:"url"`
}

func (l listening) String() string { return "The studio is at " + l.URL + " (Ctrl-C stops it)" }

func (c *serveCommand) Run(ctx context.Context, f *flags) (err error) {
	options := studio.Options{Composer: c.Composer, Solver: c.Solver, Runs: append(c.Runs, c.More...), Hosts: c.Host}
	for _, dir := range options.Runs {
		if _, err := os.ReadDir(dir); err != nil {
			return err
		}
	}
	if options.Runs == nil {
		options.Runs = []string{"runs"} // it may appear later
	}
	if options.Backend, err = f.Open(); err != nil {
		return err
	}
	server, err := studio.New(options)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	defer listener.Close()
	if server.Study, err = c.openStudy(ctx, server.Composer); err != nil {
		return err
	} else if server.Study != nil {
		defer server.Study.Close()
	}

	address := *listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		fmt.Fprintln(os.Stderr, "gestalt: the studio has no login: anyone who can reach", address.String(), "can use it")
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if err := f.report(listening{"http://" + address.String() + "/"}); err != nil {
		return err
	}
	f.Announce()
	return server.Serve(ctx, listener)
}

// openStudy returns nil if there is no study, and no flag asks for one.
func (c *serveCommand) openStudy(ctx context.Context, m *compose.Model) (*study.Study, error) {
	dir := cmp.Or(c.Study, "study")
	s, err := study.Open(dir)
	switch {
	case !errors.Is(err, os.ErrNotExist):
		return s, err
	case c.Data == "" && c.Study == "":
		return nil, nil
	case c.Data == "":
		return nil, fmt.Errorf("%s: has no study; give --data, a checkout of KiloGram, to start one", dir)
	}
	dataset, err := kilogram.Load(c.Data)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(os.Stderr, "gestalt: composing %d figures for a new study in %s\n", c.Pairs, dir)
	if err := study.Create(ctx, dir, m, dataset.Heldout, c.Pairs, c.Seed); err != nil {
		return nil, err
	}
	return study.Open(dir)
}
