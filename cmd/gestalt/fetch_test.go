package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/internal/testenv"
)

func TestFetchPinsTheRealKiloGram(t *testing.T) {
	mirror, files := http.NewServeMux(), http.FileServer(http.Dir(testenv.Data(t, "kilogram")))
	for _, commit := range []string{"/f2cd802", "/29302bbc96078de6a6018228980056f7cebba8c9"} {
		mirror.Handle(commit+"/", http.StripPrefix(commit, files))
	}
	server, out := httptest.NewServer(mirror), filepath.Join(t.TempDir(), "kilogram")
	defer server.Close()
	if o := gestalt(t, "data", "fetch", "kilogram", "--mirror", server.URL, "--out", out); o.status != 0 {
		t.Fatalf("%+v", o)
	}
	if dataset, err := kilogram.Load(out); err != nil || len(dataset.All()) != 1013 {
		t.Errorf("want 1,013 figures; %v", err)
	}
}

func TestFetchShowsTheTermsAndNamesAFailure(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	o := gestalt(t, "data", "fetch", "kilogram", "--mirror", server.URL, "--out", t.TempDir())
	if o.status == 0 || !strings.Contains(o.stderr, "education and research only") || !strings.Contains(o.stderr, "README.md: 404") {
		t.Errorf("got %+v", o)
	}
}
