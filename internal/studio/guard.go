package studio

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// The limits on requests.
const (
	maxUpload  = 16 << 20 // bytes of puzzle files
	maxMessage = 64 << 10 // bytes of any other body
	maxRunning = 2        // jobs at once; each already uses every core
	maxWaiting = 14       // jobs behind those
)

// policy lets the page load only its own files, and has the browser refuse to
// parse any string as markup.
const policy = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard refuses requests that another site has made a browser send.
func guard(hosts []string, next http.Handler) http.Handler {
	var origins http.CrossOriginProtection
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")

		// The library would pass every GET, but ours cost work too. Only a link to the page may come from elsewhere.
		asPost := *r
		asPost.Method = http.MethodPost
		link := r.Method == http.MethodGet && r.URL.Path == "/"
		if host := (&url.URL{Host: r.Host}).Hostname(); !ours(host, r, hosts) {
			http.Error(w, fmt.Sprintf("host %.80q is not this server's; allow it with --host", host), http.StatusForbidden)
		} else if !link && origins.Check(&asPost) != nil {
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// ours reports whether a request names this server. Any other name could be a
// stranger's that has been pointed at our address.
func ours(host string, r *http.Request, allowed []string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if ip.IsLoopback() || ip == local.AddrPort().Addr().Unmap() {
			return true
		}
	}
	named := func(name string) bool { return strings.EqualFold(name, host) }
	return named("localhost") || slices.ContainsFunc(allowed, named)
}

// bounded reads the whole body before e runs. Only then does net/http watch the
// connection, and cancel the request's context if the client leaves.
func bounded(limit int64, e endpoint) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength > limit {
			return &http.MaxBytesError{Limit: limit}
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
		if err != nil {
			return err
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		return e(w, r)
	}
}

// A queue bounds the costly work that is running, and that is waiting in memory.
type queue struct{ admitted, running chan struct{} }

func newQueue() queue {
	return queue{make(chan struct{}, maxRunning+maxWaiting), make(chan struct{}, maxRunning)}
}

// job is [bounded] for an endpoint that must wait its turn. A slow upload holds no turn.
func (q queue) job(limit int64, e endpoint) endpoint {
	inTurn := bounded(limit, func(w http.ResponseWriter, r *http.Request) error {
		select {
		case q.running <- struct{}{}:
			defer func() { <-q.running }()
			return e(w, r)
		case <-r.Context().Done():
			return r.Context().Err()
		}
	})
	return func(w http.ResponseWriter, r *http.Request) error {
		select {
		case q.admitted <- struct{}{}:
			defer func() { <-q.admitted }()
			return inTurn(w, r)
		default:
			w.Header().Set("Retry-After", "2")
			return refusal{http.StatusServiceUnavailable, "the studio is busy; try again in a moment"}
		}
	}
}
