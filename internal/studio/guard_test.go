package studio

import (
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gestalt/gestalt/internal/must"
)

const swan = `{"prompt": "a swan", "count": 1}`

func TestOtherHostsAreRefused(t *testing.T) {
	s := open(t)
	// Only the header changes: every request goes to the site's own port.
	for host, status := range map[string]int{
		"localhost:9": 200, "LOCALHOST": 200, "[::1]:9": 200, "classroom.test:9": 200,
		"other.test": 403, "localhost.other.test": 403, "127.0.0.1.other.test": 403, "192.0.2.1": 403,
	} {
		for _, r := range []*http.Request{s.get("/"), s.get("/api/runs")} {
			r.Host = host
			s.expect(r, status, "")
		}
	}
}

func TestOtherOriginsAreRefused(t *testing.T) {
	s := open(t)
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Origin", s.url, 200}, {"Sec-Fetch-Site", "same-origin", 200},
		{"Origin", "http://other.test", 403}, {"Origin", "http://127.0.0.1:9", 403}, {"Origin", "null", 403},
		{"Sec-Fetch-Site", "cross-site", 403}, {"Sec-Fetch-Site", "same-site", 403},
	} {
		for r, status := range map[*http.Request]int{s.get("/api/runs"): c.status, s.post("/api/compose", swan): c.status, s.get("/"): 200} {
			r.Header.Set(c.header, c.value)
			s.expect(r, status, "")
		}
	}
}

func TestBodiesAreBounded(t *testing.T) {
	s := open(t)
	for path, limit := range map[string]int{"/api/compose": maxMessage, "/api/study": maxMessage, "/api/puzzle": maxUpload} {
		s.expect(s.post(path, strings.Repeat(" ", limit)), 400, "cannot read the request")

		declared, reply := s.post(path, ""), httptest.NewRecorder() // refused by its header, so it needs no body
		declared.ContentLength = int64(limit + 1)
		s.handler().ServeHTTP(reply, declared)
		equal(t, "status", reply.Code, 413)

		streamed := s.post(path, "")
		streamed.Body, streamed.ContentLength = io.NopCloser(strings.NewReader(strings.Repeat(" ", limit+1))), -1
		s.expect(streamed, 413, "larger than the limit")
	}
	files := map[string][]byte{}
	for i := range maxFiles + 1 {
		files[fmt.Sprint(i, ".png")] = nil
	}
	s.expect(s.form("/api/puzzle", files, "task", "rpm"), 400, "the limit is 32")
}

// await returns once the queue holds so many jobs. If it never does, the test times out.
func (s *site) await(admitted, running int) {
	for len(s.queue.admitted) != admitted || len(s.queue.running) != running {
		time.Sleep(time.Millisecond)
	}
}

func TestWorkIsBounded(t *testing.T) {
	s := open(t, withStudy)
	for range maxRunning {
		s.queue.admitted <- struct{}{}
		s.queue.running <- struct{}{}
	}
	var leave func()
	for range maxWaiting {
		leave = s.start(s.post("/api/compose", `{}`))
	}
	s.await(maxRunning+maxWaiting, maxRunning)
	s.expect(s.post("/api/compose", swan), 503, "busy")
	s.expect(s.get("/api/run/picture"), 503, "busy") // it reads the run's metrics
	s.expect(s.post("/api/study", `{"participant": "p1"}`), 200, "prompt")

	leave()
	s.await(maxRunning+maxWaiting-1, maxRunning)
	<-s.queue.running
	<-s.queue.admitted
	s.expect(s.post("/api/compose", swan), 200, "pieces")
}

func TestASearchStopsWhenItsClientLeaves(t *testing.T) {
	s := open(t, func(s *site) { // days of work
		s.Composer.Config.Attempts, s.Composer.Config.Search.Simulations = 1024, 1<<16
	})
	leave := s.start(s.post("/api/compose", swan))
	s.await(1, 1)
	leave()
	s.await(0, 0)
}

func TestAPromptIsTextInAnSVG(t *testing.T) {
	s := open(t)
	f := ask[composition](s, s.post("/api/compose", fmt.Sprintf(`{"prompt": %q, "count": 1}`, markup))).Figures[0]
	var svg struct {
		Text     string     `xml:"text"`
		Polygons []struct{} `xml:"polygon"`
	}
	check(xml.Unmarshal([]byte(s.expect(s.post("/api/drawing/figure.svg", encoded(f)), 200, "")), &svg))
	if svg.Text != markup || len(svg.Polygons) != 7 {
		t.Errorf("got %+v", svg)
	}
}

func TestNoTextIsParsedAsMarkupAndNoOtherSiteIsNamed(t *testing.T) {
	s := open(t)
	forbidden := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(|https?://\S*`)
	for _, file := range must.Have(fs.ReadDir(embedded, "web")) {
		content := strings.ReplaceAll(s.expect(s.get("/"+file.Name()), 200, ""), "http://www.w3.org/2000/svg", "") // a name, never fetched
		if found := forbidden.FindString(content); found != "" {
			t.Errorf("%s has %s", file.Name(), found)
		}
	}
	// An error repeats its input, so it must not be taken for a page.
	response := must.Have(http.DefaultClient.Do(s.post("/api/compose", `{"<b>": 1}`)))
	response.Body.Close()
	for name, want := range map[string]string{"Content-Type": "text/plain", "X-Content-Type-Options": "nosniff", "Content-Security-Policy": "default-src 'self'"} {
		if got := response.Header.Get(name); !strings.HasPrefix(got, want) {
			t.Errorf("%s is %q", name, got)
		}
	}
}
