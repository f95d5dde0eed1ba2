package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/env/kilogram"
	"github.com/gestalt/gestalt/eval/study"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/internal/kilogramtest"
	"github.com/gestalt/gestalt/internal/must"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

// markup is a prompt, a name and a file name that must stay text.
const markup = "<img src=x onerror=alert(1)> &amp; cat"

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A site is a studio on a port of its own, with the embedded composer, an
// untrained UCGS-T and a folder for runs.
type site struct {
	*Server
	t         *testing.T
	url, runs string
}

// open starts a site, once each function has prepared it.
func open(t *testing.T, prepare ...func(*site)) *site {
	s := &site{t: t, runs: t.TempDir()}
	s.Server = must.Have(New(Options{Backend: tensor.CPU{}, Solver: tinySolver(t), Runs: []string{s.runs}, Hosts: []string{"classroom.test"}}))
	s.Composer.Config.Attempts, s.Composer.Config.Revision.Rounds = 1, min(3, s.Composer.Config.Revision.Rounds)
	for _, f := range prepare {
		f(s)
	}
	listener, done := must.Have(net.Listen("tcp", "127.0.0.1:0")), make(chan error)
	go func() { done <- s.Serve(t.Context(), listener) }()
	t.Cleanup(func() { check(<-done) })
	s.url = "http://" + listener.Addr().String()
	return s
}

func tinySolver(t *testing.T) (path string) {
	scope, config := nn.NewScope(tensor.CPU{}, seeded(1)), ucgs.Config{Concepts: 3, Positions: 9,
		Transformer: nn.TransformerConfig{Layers: 1, Width: 8, Heads: 2, Hidden: 8},
		Tokenizer:   vqvae.Config{Side: 32, Channels: 1, Halvings: 3, Width: 8, Hidden: 4, Quantizer: nn.QuantizerConfig{Codes: 32, Width: 4}}}
	ucgs.New(scope, config)
	path = filepath.Join(t.TempDir(), "ucgs.safetensors")
	check(atomicfile.Write(path, must.Have(nn.NewModelArchive(ucgs.Kind, config, scope.Params())).Write))
	return path
}

func withStudy(s *site) {
	dir := s.t.TempDir()
	check(study.Create(s.t.Context(), dir, s.Composer, must.Have(kilogram.Load(kilogramtest.Folder(s.t))).Heldout, 3, 1))
	s.Study = must.Have(study.Open(dir))
	s.t.Cleanup(func() { s.Study.Close() })
}

// write appends to a file of a run, which it creates if need be.
func (s *site) write(run, file, content string) (folder string) {
	folder = filepath.Join(s.runs, run)
	check(os.MkdirAll(folder, 0o777))
	out := must.Have(os.OpenFile(filepath.Join(folder, file), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666))
	_, err := out.WriteString(content)
	check(errors.Join(err, out.Close()))
	return folder
}

func (s *site) get(path string) *http.Request {
	return must.Have(http.NewRequest("GET", s.url+path, nil))
}

func (s *site) post(path, body string) *http.Request {
	return must.Have(http.NewRequest("POST", s.url+path, strings.NewReader(body)))
}

// form posts fields, given as names and values in turn, and files.
func (s *site) form(path string, files map[string][]byte, fields ...string) *http.Request {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for field := range slices.Chunk(fields, 2) {
		check(w.WriteField(field[0], field[1]))
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must.Have(must.Have(w.CreateFormFile("files", name)).Write(files[name]))
	}
	check(w.Close())
	r := s.post(path, body.String())
	r.Header.Set("Content-Type", w.FormDataContentType())
	return r
}

// expect sends a request and returns the reply, which must have the status and hold the text.
func (s *site) expect(r *http.Request, status int, text string) string {
	s.t.Helper()
	response := must.Have(http.DefaultClient.Do(r))
	defer response.Body.Close()
	body := string(must.Have(io.ReadAll(response.Body)))
	if response.StatusCode != status || !strings.Contains(body, text) {
		s.t.Fatalf("%s %s: got %d %.200q, want %d with %q", r.Method, r.URL, response.StatusCode, body, status, text)
	}
	return body
}

func ask[Reply any](s *site, r *http.Request) (reply Reply) {
	s.t.Helper()
	check(json.Unmarshal([]byte(s.expect(r, 200, "")), &reply))
	return reply
}

// start sends a request whose reply nobody waits for, and returns a way to leave.
func (s *site) start(r *http.Request) (leave func()) {
	ctx, leave := context.WithCancel(s.t.Context())
	go func() {
		if response, err := http.DefaultClient.Do(r.WithContext(ctx)); err == nil {
			response.Body.Close()
		}
	}()
	return leave
}
