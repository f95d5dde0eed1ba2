// Package datasets writes generated puzzles in the layouts of the published
// datasets, for package puzzle and for other programs to read.
package datasets

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gestalt/gestalt/env/puzzle"
)

// MaxCount is the most files that one dataset may have.
const MaxCount = 10_000_000

// Options say what to generate.
type Options struct {
	Set   Set
	Count int // of problems in all, or for SVRT of pictures
	Seed  uint64
	// Progress, if set, is called after each file, by several goroutines.
	Progress func()
}

// Generate writes a dataset into a folder that is new or empty, on all cores.
// The same options give the same bytes, whatever the number of cores.
//
// It writes README.txt last, which says what the files are. A folder without
// one was interrupted.
func Generate(ctx context.Context, dir string, o Options) error {
	if _, known := sets[o.Set]; !known {
		return fmt.Errorf("unknown set %q: want one of %s", o.Set, slices.Sorted(maps.Keys(sets)))
	}
	if o.Count < 1 || o.Count > MaxCount {
		return fmt.Errorf("cannot generate %d problems: the limit is 1 to %d", o.Count, MaxCount)
	}
	if err := makeEmptyFolder(dir); err != nil {
		return err
	}
	answers, err := o.writeFiles(ctx, dir)
	if err != nil {
		return err
	}
	if o.Set == OddOneOut {
		var lines []byte
		for _, answer := range answers {
			lines = fmt.Appendf(lines, "%d\r\n", answer)
		}
		if err := create(filepath.Join(dir, puzzle.AnswersFile), lines); err != nil {
			return err
		}
	}
	return create(filepath.Join(dir, "README.txt"),
		fmt.Appendf(nil, "%d %s.\nNot official data: made by \"gestalt data generate %s -n %[1]d --seed %[4]d\".\n", o.Count, o.Set.Contents(), o.Set, o.Seed))
}

// writeFiles gives each file a random stream of its own, so that the order in
// which they are made does not matter.
func (o Options) writeFiles(ctx context.Context, dir string) (answers []uint8, err error) {
	answers = make([]uint8, o.Count)
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < o.Count && working.Err() == nil; i++ {
		workers.Go(func() error {
			if working.Err() != nil { // it ended while this file waited its turn
				return nil
			}
			f := sets[o.Set].file(rand.New(rand.NewPCG(o.Seed, streams+uint64(i))), i, o.Count)
			answers[i] = uint8(f.answer)
			var contents bytes.Buffer
			if err := f.write(&contents); err != nil {
				return err
			}
			err := create(filepath.Join(dir, filepath.FromSlash(f.path)), contents.Bytes())
			if err == nil && o.Progress != nil {
				o.Progress()
			}
			return err
		})
	}
	return answers, cmp.Or(workers.Wait(), ctx.Err())
}

// streams keeps clear of the random streams numbered from 0, from which
// evaluation draws its problems: a training set must not repeat those.
const streams = 1 << 62

func makeEmptyFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if names, _ := folder.Readdirnames(1); len(names) > 0 {
		return fmt.Errorf("%s: is not empty; choose a new folder", dir)
	}
	return nil
}

// create writes a file that must not exist yet, and leaves no part of it on failure.
func create(path string, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err = cmp.Or(err, file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
