package kernels

import (
	"fmt"
	"math"
)

// Attention is multi-head scaled dot-product attention:
//
//	out = softmax(Q·Kᵀ/√d + Mask)·V, for each head's d columns
//
// Scores exist only a block at a time, and Backward computes them again.
// They are held transposed, a column for each query of each head. Softmax then
// runs down the columns, and fills its vectors even when keys are few.
type Attention struct {
	Batch, Heads int
	Q            Stack // queries × width
	K, V         Stack // keys × width
	Mask         Stack // queries × keys, or no data; every query must see some key
	Causal       bool  // the last query sees all keys, the one before it one fewer, and so on
}

// scoreColumns is the width of a block of scores.
const scoreColumns = 64

func (a *Attention) check(likeQ, likeK []Stack) {
	width := a.Q.Cols
	if min(a.Batch, a.Heads, a.Q.Rows, a.K.Rows, width) < 1 || width%a.Heads != 0 || a.Causal && a.K.Rows < a.Q.Rows {
		panic(fmt.Sprintf("kernels.Attention: impossible: batch %d, %d heads in %d columns, %d queries, %d keys, causal %t",
			a.Batch, a.Heads, width, a.Q.Rows, a.K.Rows, a.Causal))
	}
	requireStacks("Attention", a.Batch, a.Q.Rows, width, likeQ...)
	requireStacks("Attention", a.Batch, a.K.Rows, width, likeK...)
	if a.Mask.Data != nil {
		requireStacks("Attention", a.Batch, a.Q.Rows, a.K.Rows, a.Mask)
	}
}

// Forward sets out, which is shaped like Q.
func (a Attention) Forward(out Stack) {
	a.check([]Stack{a.Q, out}, []Stack{a.K, a.V})
	a.eachGroup(func(b *attentionBlock) {
		k, v := b.gathered(a.K), b.gathered(a.V)
		for range b.queryBlocks {
			b.overKeys(b.queries(out), b.weights(k), v)
		}
	})
}

// Backward sets the gradients of Q, K and V from that of the output.
func (a Attention) Backward(dq, dk, dv, dOut Stack) {
	a.check([]Stack{a.Q, dq, dOut}, []Stack{a.K, a.V, dk, dv})
	a.eachGroup(func(b *attentionBlock) {
		k, v, kSum, vSum := b.gathered(a.K), b.gathered(a.V), b.gathered(dk), b.gathered(dv)
		for range b.queryBlocks {
			weights, dy := b.weights(k), b.queries(dOut)
			b.overQueries(vSum, weights, dy)
			dScores := b.dots(v, dy)
			active.softmaxColumnsGrad(dScores, weights, b.scale)
			b.overKeys(b.queries(dq), dScores, k)
			b.overQueries(kSum, dScores, b.queries(a.Q))
		}
		if a.long() {
			active.copy(b.keys(dk), kSum)
			active.copy(b.keys(dv), vSum)
		}
	})
}

// long reports whether several blocks of queries read each key.
func (a *Attention) long() bool { return a.Q.Rows > scoreColumns }

// An attentionBlock is some queries of some heads of one item of the batch.
type attentionBlock struct {
	*Attention
	*scratch
	headSize          int
	scale             float32
	item, head, heads int
	query, count      int

	hidden    Matrix // the mask, keys × queries
	hiddenFor [2]int // its item and first query
}

// eachGroup runs body on each group of heads of each item.
func (a *Attention) eachGroup(body func(*attentionBlock)) {
	queries, headSize := min(a.Q.Rows, scoreColumns), a.Q.Cols/a.Heads
	together := min(a.Heads, scoreColumns/queries)
	groups := ceilDiv(a.Heads, together)
	work := together * max(a.Q.Rows, tileRows) * a.K.Rows * headSize
	inRanges(a.Batch*groups, ceilDiv(taskWork/2, work), func(lo, hi int) {
		b := &attentionBlock{Attention: a, scratch: borrow(), headSize: headSize, hiddenFor: [2]int{-1, -1}}
		defer b.giveBack()
		b.scale, b.hidden = float32(1/math.Sqrt(float64(headSize))), b.matrix(a.K.Rows, queries)
		kept := b.used
		for group := lo; group < hi; group++ {
			b.item, b.head = group/groups, group%groups*together
			b.heads, b.used = min(together, a.Heads-b.head), kept
			body(b)
		}
	})
}

// queryBlocks moves the block through all the queries.
func (b *attentionBlock) queryBlocks(yield func() bool) {
	kept := b.used
	for b.query = 0; b.query < b.Q.Rows; b.query += scoreColumns {
		if b.count, b.used = min(scoreColumns, b.Q.Rows-b.query), kept; !yield() {
			return
		}
	}
}

// keys and queries return the block's part of a stack shaped like K or like Q.
func (b *attentionBlock) keys(s Stack) Matrix    { return b.part(&s, 0, s.Rows) }
func (b *attentionBlock) queries(s Stack) Matrix { return b.part(&s, b.query, b.count) }

func (b *attentionBlock) part(s *Stack, row, rows int) Matrix {
	return Matrix{s.Data[b.item*s.Step+row*s.Stride+b.head*b.headSize:], rows, b.heads * b.headSize, s.Stride}
}

// gathered is keys, copied together if they will be read often.
func (b *attentionBlock) gathered(s Stack) Matrix {
	if !b.long() {
		return b.keys(s)
	}
	compact := b.spacedMatrix(s.Rows, b.heads*b.headSize)
	active.copy(compact, b.keys(s))
	return compact
}

// weights returns how much each query attends to each key: keys × (heads·queries).
func (b *attentionBlock) weights(keys Matrix) Matrix {
	scores := b.dots(keys, b.queries(b.Q))
	if b.Causal || b.Mask.Data != nil {
		hidden := b.mask()
		for head := range b.heads {
			own := scores.colRange(head*b.count, (head+1)*b.count)
			active.add(own, own, hidden)
		}
	}
	active.softmaxColumns(scores, b.scale)
	return scores
}

// mask returns what to add to a head's unscaled scores.
func (b *attentionBlock) mask() Matrix {
	hidden, wanted := b.hidden.colRange(0, b.count), [2]int{b.item * b.Mask.Step, b.query}
	if b.hiddenFor == wanted {
		return hidden
	}
	b.hiddenFor = wanted
	if b.Mask.Data != nil {
		transpose(hidden, b.Mask.At(b.item).rowRange(b.query, b.query+b.count))
		active.affine(hidden, hidden, 1/b.scale, 0)
	} else {
		clear(hidden.Data)
	}
	if b.Causal {
		lastSeen := b.K.Rows - b.Q.Rows + b.query // by the block's first query
		for key := lastSeen + 1; key < b.K.Rows; key++ {
			for query := range min(b.count, key-lastSeen) {
				hidden.Row(key)[query] = negativeInfinity
			}
		}
	}
	return hidden
}

// dots returns keys·queriesᵀ for each head, side by side.
func (b *attentionBlock) dots(keys, queries Matrix) Matrix {
	turned, scores := b.matrix(queries.Cols, b.count), b.spacedMatrix(keys.Rows, b.heads*b.count)
	transpose(turned, queries)
	p := b.eachHead(&scores, b.count, &turned, b.headSize*b.count)
	p.a, p.aRows, p.aCols, p.aStep = keys.Data, b.multiples(keys.Rows, keys.Stride), b.multiples(b.headSize, 1), b.headSize
	p.run(&active.tiles)
	return scores
}

// overKeys sets dst = scoresᵀ·keys for each head.
func (b *attentionBlock) overKeys(dst, scores, keys Matrix) {
	p := b.eachHead(&dst, b.headSize, &keys, b.headSize)
	p.a, p.aRows, p.aCols, p.aStep = scores.Data, b.multiples(b.count, 1), b.multiples(scores.Rows, scores.Stride), b.count
	p.run(&active.tiles)
}

// overQueries sets dst = scores·queries for each head, summed over the blocks of queries so far.
func (b *attentionBlock) overQueries(dst, scores, queries Matrix) {
	p := b.eachHead(&dst, b.headSize, &queries, b.headSize)
	p.a, p.aRows, p.aCols, p.aStep = scores.Data, b.multiples(scores.Rows, scores.Stride), b.multiples(b.count, 1), b.count
	if b.query > 0 {
		p.addend = dst.Data
	}
	p.run(&active.tiles)
}

// eachHead starts a product, but for its left operand, in which each head has
// the next cols columns of c, and a right operand that lies a step further on.
func (b *attentionBlock) eachHead(c *Matrix, cols int, right *Matrix, step int) *product {
	p := &b.product
	p.c, p.cRows, p.cols, p.cStep = c.Data, b.multiples(c.Rows, c.Stride), cols, cols
	p.b, p.bStride, p.panelStride, p.bStep = right.Data, right.Stride, active.panel, step
	p.batch, p.bias, p.addend, p.floor = b.heads, nil, nil, negativeInfinity
	return p
}
