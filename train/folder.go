package train

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/pelletier/go-toml/v2"

	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/nn"
)

// FormatVersion is the version of the run folders that this code writes.
const FormatVersion = 1

// The files of a run folder, besides [nn.ModelFile] and the recipe's pictures.
const (
	runFile        = "run.toml"    // what was asked for
	configFile     = "config.toml" // every setting, in the form that --config reads
	metricsFile    = "metrics.jsonl"
	checkpointFile = "checkpoint.safetensors"
	previousFile   = "checkpoint.previous.safetensors"
	lockFile       = ".lock"
)

// identity is what, with the config, decides a run's result.
type identity struct {
	Version int    `toml:"version"`
	Recipe  string `toml:"recipe"`
	Method  string `toml:"method"`
	Seed    uint64 `toml:"seed"`
	Data    string `toml:"data"` // the folder's last name, so that it can move
}

// claim locks the run folder, and either starts a run there or checks that the
// one it holds is this one.
func claim(o Options, r Recipe) (release func() error, err error) {
	if o.Out == "" {
		return nil, errors.New("no run folder was given")
	}
	if o.Seed > math.MaxInt64 { // run.toml could not hold it
		return nil, fmt.Errorf("the seed is %d, want at most %d", o.Seed, int64(math.MaxInt64))
	}
	if o.CheckpointEvery < 0 {
		return nil, fmt.Errorf("the time between checkpoints is %v, want 0 or more", o.CheckpointEvery)
	}
	if err := os.MkdirAll(o.Out, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(o.Out, lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s: another run is using this folder", o.Out)
	}
	if err := identify(o, r); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock.Unlock, nil
}

func identify(o Options, r Recipe) error {
	id := identity{Version: FormatVersion, Recipe: r.Name, Method: r.Method, Seed: o.Seed}
	if o.Data != "" {
		folder, err := filepath.Abs(o.Data)
		if err != nil {
			return err
		}
		id.Data = filepath.Base(folder)
	}
	run, err := toml.Marshal(id)
	if err != nil {
		return err
	}
	config, err := toml.Marshal(r.Config)
	if err != nil {
		return err
	}

	stored, err := os.ReadFile(filepath.Join(o.Out, runFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return begin(o.Out, run, config)
	case err != nil:
		return err
	case !o.Resume:
		return fmt.Errorf("%s already holds a run: add --resume to continue it, or choose another folder", o.Out)
	}
	var began identity
	if err := explain(toml.Unmarshal(stored, &began)); err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(o.Out, runFile), err)
	}
	if began.Version < 1 {
		return fmt.Errorf("%s: damaged: it has no version", filepath.Join(o.Out, runFile))
	}
	if began.Version > FormatVersion {
		return fmt.Errorf("%s: run format %d is newer than this program's %d; upgrade Gestalt", o.Out, began.Version, FormatVersion)
	}
	storedConfig, err := os.ReadFile(filepath.Join(o.Out, configFile))
	if err != nil {
		return err
	}
	if difference := firstDifference(string(stored)+string(storedConfig), string(run)+string(config)); difference != "" {
		return fmt.Errorf("%s: cannot resume a run that began with %s", o.Out, difference)
	}
	return nil
}

// begin marks a folder as a run's, unless that would overwrite someone's files.
func begin(folder string, run, config []byte) error {
	for _, name := range []string{nn.ModelFile, configFile, metricsFile, checkpointFile, previousFile} {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); err == nil && !holds(path, config) {
			return fmt.Errorf("%s would be overwritten: choose another folder", path)
		}
	}
	if err := atomicfile.WriteBytes(filepath.Join(folder, configFile), config); err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(folder, runFile), run)
}

func holds(path string, content []byte) bool {
	stored, err := os.ReadFile(path)
	return err == nil && bytes.Equal(stored, content)
}
