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

// A charter is all that makes a run the one that it is, as the text of two files.
type charter struct{ identity, config []byte }

func (c charter) String() string { return string(c.identity) + string(c.config) }

func newCharter(o Options, r Recipe) (c charter, err error) {
	if o.Out == "" {
		return c, errors.New("no run folder was given")
	}
	if o.Seed > math.MaxInt64 { // run.toml could not hold it
		return c, fmt.Errorf("the seed is %d, want at most %d", o.Seed, int64(math.MaxInt64))
	}
	if o.CheckpointEvery < 0 {
		return c, fmt.Errorf("the time between checkpoints is %v, want 0 or more", o.CheckpointEvery)
	}
	id := runs.Identity{Version: runs.FormatVersion, Recipe: r.Name, Method: r.Method, Seed: o.Seed, Precision: precisionOf(o.Device())}
	if id.Data, err = fingerprintOf(o.Data, o.Out); err != nil {
		return c, err
	}
	config, err := toml.Marshal(r.Config)
	return charter{asTOML(id), config}, err
}

// claim locks the run folder, and either starts a run there or checks that the
// one it holds is this one.
func claim(o Options, c charter) (release func() error, err error) {
	if err := os.MkdirAll(o.Out, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(o.Out, lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s: another run is using this folder", o.Out)
	}
	if err := identify(o, c); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock.Unlock, nil
}

func identify(o Options, c charter) error {
	began, err := runs.ReadIdentity(o.Out)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return begin(o.Out, c)
	case !o.Resume:
		return fmt.Errorf("%s already holds a run: add --resume to continue it, or choose another folder", o.Out)
	case err != nil:
		return err
	}
	stored, err := os.ReadFile(filepath.Join(o.Out, runs.ConfigFile))
	if err != nil {
		return err
	}
	// The CPU does tf32 in fp32, so a run that changes device goes from one to the other.
	if now := precisionOf(o.Device()); now != "bf16" && began.Precision != "bf16" {
		began.Precision = now
	}
	if difference := firstDifference(string(asTOML(began)), string(c.identity)); difference != "" {
		return fmt.Errorf("%s: cannot resume a run that began with %s", o.Out, difference)
	}
	if difference := firstDifference(string(stored), string(c.config)); difference != "" {
		return fmt.Errorf("%s: cannot resume a run that began with %s; --config %s has its settings", o.Out, difference, filepath.Join(o.Out, runs.ConfigFile))
	}
	return nil
}

func asTOML(id runs.Identity) []byte {
	text, _ := toml.Marshal(id) // newCharter has checked the seed, and nothing else can fail
	return text
}

// begin marks a folder as a run's, unless that would overwrite someone's files.
func begin(folder string, c charter) error {
	for _, name := range []string{nn.ModelFile, runs.ConfigFile, runs.MetricsFile, runs.CurvesFile, nn.CheckpointFile, previousFile} {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); err == nil && !holds(path, c.config) {
			return fmt.Errorf("%s would be overwritten: choose another folder", path)
		}
	}
	if err := atomicfile.WriteBytes(filepath.Join(folder, runs.ConfigFile), c.config); err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(folder, runs.IdentityFile), c.identity)
}

func holds(path string, content []byte) bool {
	stored, err := os.ReadFile(path)
	return err == nil && bytes.Equal(stored, content)
}
