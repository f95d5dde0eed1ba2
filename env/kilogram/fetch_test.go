package kilogram

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
)

func TestFetchKeepsAllOrNothing(t *testing.T) {
	const split, drawing = `{"train": ["a", "page6-51"], "heldout": ["a"]}`, drawingFolder + "/a.svg"
	small := release{[]pin{{drawingsCommit, splitFile, sum([]byte(split))}}, sum([]byte(sum([]byte("<svg/>")) + "  a.svg\n"))}
	for _, c := range []struct{ want, split, drawing string }{
		{"<nil>", split, "<svg/>"},
		{"data_split.json: not the pinned version", split + " ", "<svg/>"},
		{"the drawings' checksum differs", split, "<svg />"},
		{"a.svg: not the pinned version: it is too large", split, strings.Repeat(" ", maxDrawingBytes+1)},
		{"a.svg: 404 Not Found", split, ""},
	} {
		files := fstest.MapFS{drawingsCommit + "/" + splitFile: {Data: []byte(c.split)}}
		if c.drawing != "" {
			files[drawingsCommit+"/"+drawing] = &fstest.MapFile{Data: []byte(c.drawing)}
		}
		var woken atomic.Bool
		server, parent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if c.want == "<nil>" && !woken.Swap(true) {
				w.WriteHeader(http.StatusServiceUnavailable) // once is no reason to give up
				return
			}
			http.FileServerFS(files).ServeHTTP(w, r)
		})), t.TempDir()
		t.Cleanup(server.Close)
		dir := filepath.Join(parent, "kilogram")
		err := small.fetch(t.Context(), server.URL+"/", dir)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		left, _ := os.ReadDir(parent)
		if err != nil {
			if len(left) > 0 {
				t.Errorf("%s: left %v", c.want, left)
			}
			continue
		}
		if got, err := os.ReadFile(filepath.Join(dir, drawing)); string(got) != c.drawing || len(left) != 1 {
			t.Errorf("got %q among %v; %v", got, left, err)
		}
		if err := small.fetch(t.Context(), server.URL, dir); !strings.Contains(fmt.Sprint(err), "is not empty") {
			t.Errorf("a second time: %v", err)
		}
	}
}
