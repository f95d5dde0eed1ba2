package hubcache_test

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gestalt/gestalt/internal/hubcache"
)

var first, second = strings.Repeat("1", 40), strings.Repeat("2", 40)

// A hub serves the model o/m. Each file holds its name and its commit, and the large one lies on a second server.
type hub struct {
	sync.Mutex
	server       *httptest.Server
	home, main   string
	fault, token string // the token that it last saw
	downloads    int
}

func newHub(t *testing.T) *hub {
	h := &hub{home: t.TempDir(), main: first}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token left the hub")
		}
		h.send(w, r, r.URL.Path[1:])
	}))
	h.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.Lock()
		h.token = r.Header.Get("Authorization")
		commit := strings.Replace(path.Base(path.Dir(r.URL.Path)), "main", h.main, 1)
		h.Unlock()
		content := path.Base(r.URL.Path) + commit
		w.Header().Set("X-Repo-Commit", commit)
		switch {
		case strings.HasPrefix(r.URL.Path, "/renamed/"):
			http.Redirect(w, r, strings.TrimPrefix(r.URL.Path, "/renamed"), http.StatusTemporaryRedirect)
		case !strings.HasPrefix(r.URL.Path, "/o/m/resolve/"):
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasPrefix(content, "small"):
			w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
			h.send(w, r, content)
		case strings.HasPrefix(content, "large"):
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(content)))
			http.Redirect(w, r, storage.URL+"/"+content, http.StatusFound)
		case strings.HasPrefix(content, "page"):
			h.send(w, r, "<html>")
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(storage.Close)
	t.Cleanup(h.server.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "HF_") || name == "HUGGINGFACE_HUB_CACHE" || name == "TRANSFORMERS_OFFLINE" {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HF_HOME", h.home)
	t.Setenv("HF_ENDPOINT", h.server.URL+"/")
	return h
}

func (h *hub) send(w http.ResponseWriter, r *http.Request, content string) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	if r.Method == http.MethodHead {
		return
	}
	h.Lock()
	h.downloads++
	fault := h.fault
	h.Unlock()
	switch fault {
	case "checksum differs":
		content = strings.ToUpper(content)
	case "broke off":
		content = content[:3]
	case "nothing arrived":
		<-r.Context().Done()
	}
	fmt.Fprint(w, content)
}

// read returns the contents of some files of a model, or the first error.
func read(t *testing.T, name string, files ...string) string {
	m, err := hubcache.Open(name, nil)
	var all []string
	for i := 0; i < len(files) && err == nil; i++ {
		var path string
		if path, err = m.File(t.Context(), files[i]); err == nil {
			content, _ := os.ReadFile(path)
			all = append(all, string(content))
		}
	}
	if err != nil {
		return err.Error()
	}
	return strings.Join(all, " ")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileIsDownloadedOnceIntoTheStandardLayout(t *testing.T) {
	h := newHub(t)
	if err := os.WriteFile(filepath.Join(h.home, "token"), []byte("made-up\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() { expect(t, read(t, "o/m", "small", "large"), "small"+first+" large"+first) })
	}
	readers.Wait()
	expect(t, fmt.Sprint(h.downloads, " ", h.token), "2 Bearer made-up")
	blob := fmt.Sprintf("blobs/%x", sha256.Sum256([]byte("large"+first)))
	folder := filepath.Join(h.home, "hub", "models--o--m")
	expect(t, read(t, folder, "refs/main", blob, "snapshots/"+first+"/small"), first+" large"+first+" small"+first)
}

func TestRevisions(t *testing.T) {
	h := newHub(t)
	m, _ := hubcache.Open("o/m", nil)
	if _, err := m.File(t.Context(), "small"); err != nil {
		t.Fatal(err)
	}
	h.main = second
	expect(t, fmt.Sprintln(m.File(t.Context(), "large")), filepath.Join(first, "large")+" <nil>")
	expect(t, read(t, "o/m", "large"), "large"+second)
	expect(t, read(t, "o/m@"+first, "large"), "large"+first)
	if _, err := m.File(t.Context(), "absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file: %v", err)
	}
	t.Setenv("HF_ENDPOINT", h.server.URL+"/renamed")
	expect(t, read(t, "o/m", "small"), "small"+second)
}

func TestTheCacheServesWithoutTheHub(t *testing.T) {
	h := newHub(t)
	read(t, "o/m", "small")
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", filepath.Join(h.home, "hub"))
	t.Setenv("HF_HUB_OFFLINE", "True")
	h.main = second
	expect(t, read(t, "o/m", "small"), "small"+first)
	expect(t, read(t, "o/m", "large"), "offline mode is on")

	t.Setenv("HF_HUB_OFFLINE", "0")
	h.server.Config.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	expect(t, read(t, "o/m", "small"), "small"+first)
	expect(t, read(t, "o/m", "large"), "cannot be reached")
}

func TestABadDownloadLeavesNothing(t *testing.T) {
	h := newHub(t)
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
	for _, c := range [][2]string{{"small", "checksum differs"}, {"large", "checksum differs"}, {"large", "broke off"}, {"large", "nothing arrived"}} {
		h.Lock()
		h.fault = c[1]
		h.Unlock()
		expect(t, read(t, "o/m", c[0]), c[1])
		if left, _ := filepath.Glob(filepath.Join(h.home, "hub", "*", "blobs", "*")); left != nil {
			t.Errorf("%s: left %v", c[1], left)
		}
	}
}

func TestRefusals(t *testing.T) {
	newHub(t)
	for name, want := range map[string]string{
		"o/private": "set HF_TOKEN", "o/m": "did not answer as a hub does", "hubcache.go": "is a file",
		"./nowhere": "neither a folder nor", "o/m@../up": "neither a folder nor", "": "neither a folder nor",
	} {
		expect(t, read(t, name, "page"), want)
	}
	t.Setenv("HF_HUB_ETAG_TIMEOUT", "soon")
	expect(t, read(t, "o/m", "small"), "whole number of seconds")
}
