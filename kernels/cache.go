package kernels

import (
	"sync"
	"sync/atomic"
)

// A Cache keeps weights packed between products, and may serve many goroutines.
// Its owner must call Invalidate whenever the weights change.
type Cache struct {
	filled  atomic.Bool
	mutex   sync.Mutex
	entries [2]cacheEntry // the matrix, and its transpose
}

type cacheEntry struct {
	key    cacheKey
	panels panels
}

type cacheKey struct {
	start              *float32
	rows, cols, stride int
	format             format
	path               *path
}

// Invalidate forgets what was packed. No product may be using the cache.
func (c *Cache) Invalidate() {
	if c.filled.Swap(false) {
		c.entries[0].key, c.entries[1].key = cacheKey{}, cacheKey{}
	}
}

// packed returns m or its transpose as panels: from the cache if there is one
// and it can hold them, and otherwise in s.
func (c *Cache) packed(s *scratch, m Matrix, transposed bool, f format) panels {
	terms, cols, slot := m.Rows, m.Cols, 0
	if transposed {
		terms, cols, slot = m.Cols, m.Rows, 1
	}
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		entry, key := &c.entries[slot], cacheKey{&m.Data[0], m.Rows, m.Cols, m.Stride, f, active}
		if entry.key == (cacheKey{}) {
			entry.key, entry.panels = key, newPanels(entry.room, terms, cols, f)
			entry.panels.pack(m, transposed)
			c.filled.Store(true)
		}
		if entry.key == key {
			return entry.panels
		}
	}
	b := newPanels(s.floats, terms, cols, f)
	b.pack(m, transposed)
	return b
}

// room reuses the entry's last buffer if it can.
func (e *cacheEntry) room(n int) []float32 {
	if n > cap(e.panels.data) {
		return Alloc(n)
	}
	return e.panels.data[:n]
}
