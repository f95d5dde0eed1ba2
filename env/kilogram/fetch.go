package kilogram

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// Terms says who made KiloGram and how it may be used.
const Terms = `KiloGram is by Ji et al. (EMNLP 2022): https://github.com/lil-lab/kilogram
Its labels, by its crowd workers, are under the MIT licence.
Its images come from Slocum's The Tangram Book (2003), and are for education and research only.
The download has the full terms, in README.md and ` + noticeFile + `.`

// Origin serves each file of KiloGram's repository, at Origin/COMMIT/PATH.
const Origin = "https://raw.githubusercontent.com/lil-lab/kilogram"

const (
	noticeFile = drawingFolder + "/COPYRIGHT-COVER-SHEET.pdf"

	drawingsCommit = "f2cd802"
	// The labels of this older commit are the ones that the embedded model learned.
	labelsCommit = "29302bbc96078de6a6018228980056f7cebba8c9"

	maxFileBytes, maxDrawingBytes = 4 << 20, 64 << 10
)

// A release is a version of the dataset, known by its SHA-256 sums.
type release struct {
	files []pin
	// drawings is the sum of what "sha256sum *.svg" prints in their folder. The split names them.
	drawings string
}

type pin struct{ commit, path, sum string }

var pinned = release{
	files: []pin{
		{drawingsCommit, "README.md", "582b9c753f5ae21b5a9a6414eeb1d1a60f45c5424230e97b84a6e394aafb8b42"},
		{drawingsCommit, noticeFile, "11f155b6aa1b358fd1423c5e8ca226308c2f545fcd7e7c8484325b86954890c8"},
		{drawingsCommit, splitFile, "428aacb9169a9488bd8a6eb1c3ee6659f8a63a0ee777cb2535a6270cf98ae288"},
		{labelsCommit, labelFile, "8696d12f72cd116b41ae636f86abe42d9179aa9c8d5a04c70398935193916f6f"},
	},
	drawings: "d0ea42f94721fe2502444533307661f5e779e8ad74c6a37c5014077f5feb35c2",
}

// Fetch downloads a pinned version of KiloGram from [Origin], or a mirror of it,
// into a folder that is new or empty. It writes nothing until all of it is verified.
func Fetch(ctx context.Context, origin, dir string) error { return pinned.fetch(ctx, origin, dir) }

func (r release) fetch(ctx context.Context, origin, dir string) error {
	dir = filepath.Clean(dir)
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s: is not empty; choose a new folder", dir)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	files, err := r.download(ctx, strings.TrimSuffix(origin, "/"))
	if err != nil {
		return err
	}
	return install(dir, files)
}

// download returns the verified files by path.
func (r release) download(ctx context.Context, origin string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, p := range r.files {
		url := origin + "/" + p.commit + "/" + p.path
		if files[p.path], err = get(ctx, url, maxFileBytes); err != nil {
			return nil, err
		} else if sum(files[p.path]) != p.sum {
			return nil, fmt.Errorf("%s: not the pinned version: its checksum differs", url)
		}
	}
	splits, err := parseTable[[]string]("split")(files[splitFile])
	if err != nil {
		return nil, err
	}
	var names []string
	for _, id := range slices.Concat(slices.Collect(maps.Values(splits))...) {
		if !slices.Contains(duplicates, id) {
			names = append(names, id+".svg")
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))

	folder, drawings := origin+"/"+drawingsCommit+"/"+drawingFolder, make([][]byte, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, name := range names {
		group.Go(func() (err error) {
			drawings[i], err = get(ctx, folder+"/"+name, maxDrawingBytes)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var listing []byte
	for i, name := range names {
		files[path.Join(drawingFolder, name)], listing = drawings[i], fmt.Appendf(listing, "%s  %s\n", sum(drawings[i]), name)
	}
	if sum(listing) != r.drawings {
		return nil, fmt.Errorf("%s: not the pinned version: the drawings' checksum differs", folder)
	}
	return files, nil
}

func sum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func get(ctx context.Context, url string, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Timeout: 2 * time.Minute}
	response, err := client.Do(request)
	// Among a thousand requests, one may well find the server busy.
	for pause := time.Second / 4; pause < 10*time.Second && err == nil && (response.StatusCode >= 500 || response.StatusCode == http.StatusTooManyRequests); pause *= 4 {
		response.Body.Close()
		time.Sleep(pause)
		response, err = client.Do(request)
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	content, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, fmt.Errorf("%s: not the pinned version: it is too large", url)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	return content, nil
}

// install writes files into an empty folder, and empties it again if one fails.
func install(dir string, files map[string][]byte) (err error) {
	for name, content := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err = cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, content, 0o666)); err != nil {
			break
		}
	}
	if err != nil {
		for name := range files {
			top, _, _ := strings.Cut(name, "/")
			os.RemoveAll(filepath.Join(dir, top))
		}
	}
	return err
}
