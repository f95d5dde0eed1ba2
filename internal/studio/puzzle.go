package studio

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gestalt/gestalt/env/datasets"
	"github.com/gestalt/gestalt/env/puzzle"
)

const (
	maxFiles  = 32
	panelSide = 320 // larger panels are shrunk for the page
)

// formSeed parses the request's form, and returns its seed.
func formSeed(r *http.Request) (uint64, error) {
	if err := r.ParseMultipartForm(maxUpload); err != nil {
		return 0, fmt.Errorf("cannot read the request: %w", err)
	}
	seed, err := strconv.ParseUint(cmp.Or(r.FormValue("seed"), "1"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("seed %.40q is not a whole number", r.FormValue("seed"))
	}
	return seed, nil
}

// formPuzzle returns the puzzle of a form's task: its files, or else one made
// from its seed. The page sends the form again for each question about the
// puzzle, so the server keeps nothing.
func formPuzzle(r *http.Request) (p puzzle.Problem, seed uint64, err error) {
	if seed, err = formSeed(r); err != nil {
		return p, 0, err
	}
	var task puzzle.Task
	if err := task.UnmarshalText([]byte(r.FormValue("task"))); err != nil {
		return p, 0, err
	}
	if files := r.MultipartForm.File["files"]; files != nil {
		p, err = readUpload(task, files)
		return p, seed, err
	}
	return datasets.Sample(task, seeded(seed)), seed, nil
}

// readUpload reads one file as "gestalt solve" would, and several as a folder of them.
func readUpload(task puzzle.Task, files []*multipart.FileHeader) (p puzzle.Problem, err error) {
	if len(files) > maxFiles {
		return p, fmt.Errorf("%d files, and the limit is %d", len(files), maxFiles)
	}
	dir, err := os.MkdirTemp("", "gestalt-upload-")
	if err != nil {
		return p, err
	}
	defer os.RemoveAll(dir)
	for _, file := range files {
		if save(dir, file) != nil {
			return p, fmt.Errorf("cannot store %.80q: its name is repeated or unusable, or the disk is full", file.Filename)
		}
	}
	path := dir
	if len(files) == 1 {
		path = filepath.Join(dir, files[0].Filename)
	}
	if p, err = task.Read(path); err != nil {
		return p, errors.New(strings.NewReplacer(dir+string(filepath.Separator), "", dir, "the upload").Replace(err.Error()))
	}
	return p, nil
}

func save(dir string, file *multipart.FileHeader) error {
	root, err := os.OpenRoot(dir) // no name can lead out of it
	if err != nil {
		return err
	}
	defer root.Close()
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	saved, err := root.OpenFile(file.Filename, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(saved, content)
	return cmp.Or(err, saved.Close())
}

// A shownPuzzle does not tell its answer.
type shownPuzzle struct {
	Context    []string `json:"context"`
	Candidates []string `json:"candidates"`
}

func showPuzzle(r *http.Request) (shownPuzzle, error) {
	p, _, err := formPuzzle(r)
	return shownPuzzle{dataURLs(p.Context...), dataURLs(p.Candidates...)}, err
}

func dataURLs(panels ...*image.Gray) []string {
	urls := make([]string, len(panels))
	for i, panel := range panels {
		if size := panel.Rect.Size(); max(size.X, size.Y) > panelSide {
			ink := make([]float32, panelSide*panelSide)
			puzzle.Ink(ink, panelSide, panel)
			panel = puzzle.FromInk(ink, panelSide)
		}
		var encoded bytes.Buffer
		png.Encode(&encoded, panel) // a panel is never empty, and a buffer never fails
		urls[i] = "data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())
	}
	return urls
}
