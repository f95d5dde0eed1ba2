// Package runs reads the folders that training writes, even while it is writing
// them. It imports nothing heavy, so any program can afford to.
package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/gestalt/gestalt/nn"
)

// FormatVersion is the version of the run folders that this code writes.
const FormatVersion = 1

// The files of a run folder, besides [nn.ModelFile], [nn.CheckpointFile],
// TensorBoard's events and the recipe's pictures.
const (
	IdentityFile = "run.toml"    // what was asked for
	ConfigFile   = "config.toml" // every setting, in the form that --config reads
	MetricsFile  = "metrics.jsonl"
	CurvesFile   = "curves.png"
)

// Identity is what, with the config, decides a run's result.
type Identity struct {
	Version   int    `toml:"version" json:"version"`
	Recipe    string `toml:"recipe" json:"recipe"`
	Method    string `toml:"method" json:"method"`
	Seed      uint64 `toml:"seed" json:"seed"`
	Precision string `toml:"precision" json:"precision"`
	Data      string `toml:"data" json:"data"` // a fingerprint of the folder, so that it can move
}

// A Run is what a folder says of its run so far.
type Run struct {
	Identity
	Finished bool     `json:"finished"`
	Records  Records  `json:"records"`
	Pictures []string `json:"pictures"` // names of the folder's PNG files
}

// Read reads a run folder. If the folder holds no run, the error is [fs.ErrNotExist].
func Read(folder string) (run *Run, err error) {
	run = &Run{}
	if run.Identity, err = ReadIdentity(folder); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		run.Finished = run.Finished || entry.Name() == nn.ModelFile
		if filepath.Ext(entry.Name()) == ".png" {
			run.Pictures = append(run.Pictures, entry.Name())
		}
	}
	if run.Records, err = ReadRecords(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return run, nil
}

// ReadIdentity reads a folder's [IdentityFile], and refuses a newer format.
func ReadIdentity(folder string) (id Identity, err error) {
	path := filepath.Join(folder, IdentityFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return id, err
	}
	switch err := toml.Unmarshal(text, &id); {
	case id.Version > FormatVersion:
		return id, fmt.Errorf("%s: run format %d is newer than this program's %d; upgrade Gestalt", folder, id.Version, FormatVersion)
	case err != nil:
		return id, fmt.Errorf("%s: damaged: %w", path, err)
	case id.Version < 1:
		return id, fmt.Errorf("%s: damaged: it has no version", path)
	}
	return id, nil
}
