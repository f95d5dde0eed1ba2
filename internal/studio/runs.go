package studio

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/gestalt/gestalt/train/runs"
)

// runFolders looks afresh, since runs start while the studio is up. Requests may name only these.
func (s *Server) runFolders() []string {
	folders := []string{}
	for _, root := range s.options.Runs {
		candidates := []string{filepath.Clean(root)}
		entries, _ := os.ReadDir(root) // it may not exist yet
		for _, entry := range entries {
			candidates = append(candidates, filepath.Join(root, entry.Name()))
		}
		for _, folder := range candidates {
			if _, err := os.Stat(filepath.Join(folder, runs.IdentityFile)); err == nil && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func (s *Server) listRuns(*http.Request) ([]string, error) { return s.runFolders(), nil }

type shownRun struct {
	Recipe   string       `json:"recipe"`
	Finished bool         `json:"finished"`
	Curves   []runs.Curve `json:"curves"`
	Pictures []sample     `json:"pictures"`
}

type sample struct {
	File     string `json:"file"`
	Modified int64  `json:"modified"` // so that the page knows to load it again
}

func (s *Server) namedRun(r *http.Request) (folder string, run *runs.Run, err error) {
	if folder = r.FormValue("name"); !slices.Contains(s.runFolders(), folder) {
		return "", nil, refusal{http.StatusNotFound, fmt.Sprintf("there is no run %.80q", folder)}
	}
	run, err = runs.Read(folder)
	return folder, run, err
}

func (s *Server) readRun(r *http.Request) (shownRun, error) {
	folder, run, err := s.namedRun(r)
	if err != nil {
		return shownRun{}, err
	}
	shown := shownRun{run.Recipe, run.Finished, append([]runs.Curve{}, run.Records.Curves()...), []sample{}}
	for _, name := range run.Pictures {
		if info, err := os.Lstat(filepath.Join(folder, name)); err == nil && info.Mode().IsRegular() && name != runs.CurvesFile {
			shown.Pictures = append(shown.Pictures, sample{info.Name(), info.ModTime().UnixMilli()})
		}
	}
	return shown, nil
}

func (s *Server) sendPicture(w http.ResponseWriter, r *http.Request) error {
	run, err := s.readRun(r)
	if err != nil {
		return err
	}
	file := r.FormValue("file")
	if !slices.ContainsFunc(run.Pictures, func(p sample) bool { return p.File == file }) {
		return refusal{http.StatusNotFound, fmt.Sprintf("the run has no picture %.80q", file)}
	}
	http.ServeFile(w, r, filepath.Join(r.FormValue("name"), file))
	return nil
}
