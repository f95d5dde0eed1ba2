// Package hubcache finds a model's files, in a folder or on the Hugging Face Hub.
// It shares its cache with Python's huggingface_hub, in which a model is
//
//	models--OWNER--NAME/blobs/HASH             a file's content
//	models--OWNER--NAME/snapshots/COMMIT/FILE  a link to its blob
//	models--OWNER--NAME/refs/main              the commit that was last seen
package hubcache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gestalt/gestalt/internal/atomicfile"
)

var (
	modelName  = regexp.MustCompile(`^(\w[\w.-]*(?:/\w[\w.-]*)?)(?:@(\w[\w.-]*(?:/\w[\w.-]*)*))?$`)
	commitHash = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// A Model is the files of a folder, or of one commit on the hub.
type Model struct {
	folder string // if it is not on the hub

	settings
	id       string // such as "google-bert/bert-base-uncased"
	revision string // a branch or tag, until the first file fixes the commit
	why      string // the reason for being offline
	progress io.Writer
}

// Open takes a folder, or else a hub name with an optional "@REVISION". It
// announces each download to progress, which may be nil.
func Open(name string, progress io.Writer) (*Model, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return &Model{folder: name}, nil
	} else if err == nil {
		return nil, fmt.Errorf("%s: is a file; name the folder that holds the model", name)
	}
	parts := modelName.FindStringSubmatch(name)
	if parts == nil {
		return nil, fmt.Errorf("%q is neither a folder nor a hub name such as google-bert/bert-base-uncased", name)
	}
	s, err := readSettings()
	return &Model{settings: s, id: parts[1], revision: cmp.Or(parts[2], "main"), why: "offline mode is on", progress: cmp.Or(progress, io.Discard)}, err
}

func (m *Model) cacheName() string { return "models--" + strings.ReplaceAll(m.id, "/", "--") }

func (m *Model) in(parts ...string) string {
	return filepath.Join(m.cache, m.cacheName(), filepath.Join(parts...))
}

// File returns the path of one of the model's files, downloading it if need be.
// If the model has no such file, or the cache has none and the hub cannot be
// asked, the error is [fs.ErrNotExist].
func (m *Model) File(ctx context.Context, name string) (string, error) {
	if m.folder != "" {
		path := filepath.Join(m.folder, name)
		_, err := os.Stat(path)
		return path, err
	}
	pinned := commitHash.MatchString(m.revision)
	if path, err := m.cached(name); m.offline || pinned && err == nil {
		return path, err
	}
	v, err := m.ask(ctx, name)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, errUnreachable):
		m.offline, m.why = true, err.Error()
		return m.cached(name)
	case err == nil:
		err = m.store(ctx, name, v)
	}
	if err == nil && !pinned {
		err = m.remember(ctx, v.commit)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %s: %w", m.id, name, err)
	}
	m.revision = v.commit // so that a branch that moves cannot mix two models' files
	return m.cached(name)
}

func (m *Model) cached(name string) (string, error) {
	commit := m.revision
	if stored, err := os.ReadFile(m.in("refs", m.revision)); err == nil {
		commit = strings.TrimSpace(string(stored))
	}
	path := m.in("snapshots", commit, name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s: %s: %w in the cache %s, and %s", m.id, name, fs.ErrNotExist, m.cache, m.why)
	}
	return path, nil
}

// remember records a branch's commit. It leaves alone a cache that has it, which may be read-only.
func (m *Model) remember(ctx context.Context, commit string) error {
	path := m.in("refs", m.revision)
	if stored, _ := os.ReadFile(path); string(stored) == commit {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return m.locked(ctx, commit, func() error { return atomicfile.WriteBytes(path, []byte(commit)) })
}
