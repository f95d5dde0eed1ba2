package kernels

import (
	"sync"
	"sync/atomic"
)

// panels is the right operand of a product, depth × cols, as the tiles read it.
// Once packed, each panel is contiguous, so the inner loop streams through memory.
type panels struct {
	data                []float32
	depth, cols         int
	stride, panelStride int
	format              format
}

// unpacked reads a row-major matrix where it lies.
func unpacked(m Matrix) panels {
	return panels{m.Data, m.Rows, m.Cols, m.Stride, active.panel, unchanged}
}

// newPanels takes room from alloc for a sum of the given number of terms.
func newPanels(alloc func(int) []float32, terms, cols int, f format) panels {
	depth, stride := terms/f.terms(), min(active.panel, roundUp(cols, active.lanes))
	panelStride := depth*stride + cacheLine // or all panels might compete for one cache set
	return panels{alloc(ceilDiv(cols, stride) * panelStride), depth, cols, stride, panelStride, f}
}

// colRange needs lo to start a panel.
func (b panels) colRange(lo, hi int) panels {
	b.data, b.cols = b.data[lo/active.panel*b.panelStride:], hi-lo
	return b
}

// startingAt returns the panel whose first column is col.
func (b panels) startingAt(col int) Matrix {
	return Matrix{b.data[col/b.stride*b.panelStride:], b.depth, min(b.stride, b.cols-col), b.stride}
}

// pack fills b from a matrix, or from its transpose.
func (b panels) pack(m Matrix, transposed bool) {
	if !transposed {
		b.packRows(b.format.pairsOf(m))
		return
	}
	inRanges(b.cols, b.stride*ceilDiv(grain, b.panelStride), func(lo, hi int) {
		s := borrow()
		defer s.giveBack()
		for col := lo; col < hi; col += b.stride {
			panel := b.startingAt(col)
			transpose(panel, b.format.alongRows(s, m.rowRange(col, col+panel.Cols)))
		}
	})
}

func (b panels) packRows(r rowPairs) {
	inRowBlocks(r.even, func(rows block) {
		b.format.packer()(rows.of(r.even), rows.of(r.odd), rows.of(b.startingAt(0)), b.panelStride)
	})
}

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
