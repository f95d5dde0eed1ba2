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
	"github.com/gestalt/gestalt/train/runs"
)

const (
	previousFile = "checkpoint.previous.safetensors"
	nextFile     = "checkpoint.next.safetensors" // only for a moment
	lockFile     = ".lock"
)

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
	began, err := runs.ReadIdentity(o.Out)
	fresh := errors.Is(err, fs.ErrNotExist)
	switch {
	case !fresh && !o.Resume:
		return fmt.Errorf("%s already holds a run: add --resume to continue it, or choose another folder", o.Out)
	case !fresh && err != nil:
		return err
	}
	id := runs.Identity{Version: runs.FormatVersion, Recipe: r.Name, Method: r.Method, Seed: o.Seed, Precision: precisionOf(o.Device())}
	if id.Data, err = fingerprintOf(o.Data, o.Out); err != nil {
		return err
	}
	config, err := toml.Marshal(r.Config)
	if err != nil {
		return err
	}
	if fresh {
		return begin(o.Out, asTOML(id), config)
	}
	stored, err := os.ReadFile(filepath.Join(o.Out, runs.ConfigFile))
	if err != nil {
		return err
	}
	if difference := firstDifference(string(asTOML(began))+string(stored), string(asTOML(id))+string(config)); difference != "" {
		return fmt.Errorf("%s: cannot resume a run that began with %s", o.Out, difference)
	}
	return nil
}

func asTOML(id runs.Identity) []byte {
	text, _ := toml.Marshal(id) // claim has checked the seed, and nothing else can fail
	return text
}

// begin marks a folder as a run's, unless that would overwrite someone's files.
func begin(folder string, run, config []byte) error {
	for _, name := range []string{nn.ModelFile, runs.ConfigFile, runs.MetricsFile, runs.CurvesFile, nn.CheckpointFile, previousFile} {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); err == nil && !holds(path, config) {
			return fmt.Errorf("%s would be overwritten: choose another folder", path)
		}
	}
	if err := atomicfile.WriteBytes(filepath.Join(folder, runs.ConfigFile), config); err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(folder, runs.IdentityFile), run)
}

func holds(path string, content []byte) bool {
	stored, err := os.ReadFile(path)
	return err == nil && bytes.Equal(stored, content)
}
