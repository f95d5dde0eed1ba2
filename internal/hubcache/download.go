package hubcache

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gestalt/gestalt/internal/atomicfile"
)

var (
	errUnreachable = errors.New("the hub cannot be reached")
	blobHash       = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// A version is what the hub says of a file.
type version struct {
	commit string
	hash   string // SHA-256 for a large file, and Git's SHA-1 for a small one
	size   int64
}

func (m *Model) request(ctx context.Context, method, revision, name string) (*http.Response, error) {
	r, err := http.NewRequestWithContext(ctx, method, m.endpoint+"/"+m.id+"/resolve/"+url.PathEscape(revision)+"/"+name, nil)
	if err != nil {
		return nil, err
	}
	r.Header.Set("Accept-Encoding", "identity") // compression would change the size and the ETag
	if m.token != "" {
		r.Header.Set("Authorization", "Bearer "+m.token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
		// Large files lie on another host, which must not get the token. The redirect itself says what they are.
		away := next.URL.Scheme != r.URL.Scheme || next.URL.Host != r.URL.Host
		if away {
			next.Header.Del("Authorization")
		}
		if len(before) > 10 || method == http.MethodHead && away && next.Response.Header.Get("X-Linked-Etag") != "" {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	return client.Do(r)
}

func (m *Model) ask(ctx context.Context, name string) (version, error) {
	ctx, cancel := context.WithTimeout(ctx, m.askTimeout)
	defer cancel()
	response, err := m.request(ctx, http.MethodHead, m.revision, name)
	if err != nil {
		return version{}, fmt.Errorf("%w (%v)", errUnreachable, err)
	}
	response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return version{}, fmt.Errorf("%w at %s", fs.ErrNotExist, m.endpoint)
	case status == http.StatusTooManyRequests || status >= 500:
		return version{}, fmt.Errorf("%w (%s answered %s)", errUnreachable, m.endpoint, response.Status)
	case status >= 400:
		return version{}, fmt.Errorf("%s answered %s: check the name, and set HF_TOKEN if the model is private", m.endpoint, response.Status)
	}
	h := response.Header
	v := version{commit: h.Get("X-Repo-Commit"), hash: strings.Trim(strings.TrimPrefix(cmp.Or(h.Get("X-Linked-Etag"), h.Get("Etag")), "W/"), `"`)}
	v.size, err = strconv.ParseInt(cmp.Or(h.Get("X-Linked-Size"), h.Get("Content-Length")), 10, 64)
	if err != nil || !commitHash.MatchString(v.commit) || !blobHash.MatchString(v.hash) {
		return v, fmt.Errorf("%s did not answer as a hub does, with a commit, a hash and a size", m.endpoint)
	}
	return v, nil
}

// store puts a version of a file in the cache, unless it is there.
func (m *Model) store(ctx context.Context, name string, v version) error {
	link, blob := m.in("snapshots", v.commit, name), m.in("blobs", v.hash)
	if exists(link) {
		return nil
	}
	return m.locked(ctx, v.hash, func() error {
		err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o777), os.MkdirAll(filepath.Dir(blob), 0o777))
		if err == nil && !exists(blob) {
			fmt.Fprintf(m.progress, "%s: downloading %s (%.1f MB)\n", m.id, name, float64(v.size)/1e6)
			err = atomicfile.Write(blob, func(w io.Writer) error { return m.download(ctx, w, name, v) })
		}
		if err == nil && !exists(link) && os.Symlink(filepath.Join("..", "..", "blobs", v.hash), link) != nil {
			return os.Link(blob, link) // Windows keeps symbolic links from most users
		}
		return err
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// locked runs f while no other program that shares the cache holds the same key.
func (m *Model) locked(ctx context.Context, key string, f func() error) error {
	folder := filepath.Join(m.cache, ".locks", m.cacheName())
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder, key+".lock"), flock.SetPermissions(0o664))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(f(), lock.Unlock())
}

func (m *Model) download(ctx context.Context, w io.Writer, name string, v version) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(m.stallTimeout, func() {
		cancel(fmt.Errorf("nothing arrived for %v; HF_HUB_DOWNLOAD_TIMEOUT sets that limit", m.stallTimeout))
	})
	defer stall.Stop()
	response, err := m.request(ctx, http.MethodGet, v.commit, name)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the download was answered with %s", response.Status)
	}
	sum := sha256.New()
	if len(v.hash) == 2*sha1.Size {
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", v.size)
	}
	if _, err := io.CopyN(io.MultiWriter(w, sum, postponer{stall, m.stallTimeout}), response.Body, v.size); err != nil {
		return fmt.Errorf("the download broke off: %w", cmp.Or(context.Cause(ctx), err))
	}
	if fmt.Sprintf("%x", sum.Sum(nil)) != v.hash {
		return errors.New("the download is damaged: its checksum differs")
	}
	return nil
}

// A postponer puts a timer back at each write.
type postponer struct {
	timer *time.Timer
	delay time.Duration
}

func (p postponer) Write(data []byte) (int, error) {
	p.timer.Reset(p.delay)
	return len(data), nil
}
