//go:build linux

// Compare runs Gestalt's benchmarks and the peers' in turns, and prints the
// tables of docs/performance.md, which says how to install the peers. Run it from
// the root of the repository, on an idle machine.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
)

func main() {
	log.SetFlags(0)
	var r runner
	flag.StringVar(&r.python, "python", "python3", "a Python that has PyTorch and mctx")
	flag.IntVar(&r.rounds, "rounds", 3, "turns that each side takes")
	only := flag.String("only", "", "run only the rows that match this regular expression")
	chart := flag.String("chart", "", "write the roofline chart to this .svg or .png file")
	flag.Parse()
	if err := compare(&r, *only, *chart); err != nil {
		log.Fatal(err)
	}
}

func compare(r *runner, only, chart string) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if r.rounds < 1 {
		return fmt.Errorf("-rounds is %d, want at least 1", r.rounds)
	}
	if r.folder, err = os.MkdirTemp("", "compare"); err != nil {
		return err
	}
	defer os.RemoveAll(r.folder)
	limits, err := r.limits()
	if err != nil {
		return err
	}
	var results []result
	for _, c := range slices.DeleteFunc(contests(), func(c contest) bool { return !pattern.MatchString(c.name) }) {
		log.Print(c.name)
		result, err := r.hold(c)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		results = append(results, result)
	}
	printTables(limits, results)
	if chart != "" {
		return drawRoofline(chart, limits, results)
	}
	return nil
}
