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
	a.eachBlock(func(b *attentionBlock) {
		b.overKeys(b.queries(out), b.weights(), b.keys(a.V))
	})
}

// Backward sets the gradients of Q, K and V from that of the output.
func (a Attention) Backward(dq, dk, dv, dOut Stack) {
	a.check([]Stack{a.Q, dq, dOut}, []Stack{a.K, a.V, dk, dv})
	a.eachBlock(func(b *attentionBlock) {
		weights := b.weights()
		b.overQueries(b.keys(dv), weights, b.queries(dOut))
		dScores := b.dots(b.keys(a.V), b.queries(dOut))
		active.softmaxColumnsGrad(dScores, weights, b.scale)
		b.overKeys(b.queries(dq), dScores, b.keys(a.K))
		b.overQueries(b.keys(dk), dScores, b.queries(a.Q))
	})
}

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

func (a *Attention) eachBlock(body func(*attentionBlock)) {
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
			b.heads = min(together, a.Heads-b.head)
			for b.query = 0; b.query < a.Q.Rows; b.query += queries {
				b.count, b.used = min(queries, a.Q.Rows-b.query), kept
				body(b)
			}
		}
	})
}

// keys and queries return the block's part of a stack shaped like K or like Q.
func (b *attentionBlock) keys(s Stack) Matrix {
	return s.At(b.item).colRange(b.head*b.headSize, (b.head+b.heads)*b.headSize)
}

func (b *attentionBlock) queries(s Stack) Matrix {
	return b.keys(s).rowRange(b.query, b.query+b.count)
}

// weights returns how much each query attends to each key: keys × (heads·queries).
func (b *attentionBlock) weights() Matrix {
	scores := b.dots(b.keys(b.K), b.queries(b.Q))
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
	turned, scores := b.matrix(queries.Cols, b.count), b.matrix(keys.Rows, b.heads*b.count)
	transpose(turned, queries)
	b.eachHead(scores.colRange(0, b.count), b.gather(keys.colRange(0, b.headSize)), turned,
		b.count, b.headSize, b.headSize*b.count, false)
	return scores
}

// overKeys sets dst = scoresᵀ·keys for each head.
func (b *attentionBlock) overKeys(dst, scores, keys Matrix) {
	b.eachHead(dst.colRange(0, b.headSize), b.gather(scores.colRange(0, b.count)).transposed(), keys,
		b.headSize, b.count, b.headSize, false)
}

// overQueries sets dst = scores·queries for each head, summed over the blocks of queries so far.
func (b *attentionBlock) overQueries(dst, scores, queries Matrix) {
	b.eachHead(dst.colRange(0, b.headSize), b.gather(scores.colRange(0, b.count)), queries,
		b.headSize, b.count, b.headSize, b.query > 0)
}

// eachHead multiplies the first head's matrices, and those that follow a step apart.
func (b *attentionBlock) eachHead(c Matrix, left gather, right Matrix, cStep, leftStep, rightStep int, accumulate bool) {
	b.product = product{
		a: left.data, aRows: left.rows, aCols: left.cols,
		b: right.Data, bStride: right.Stride, panelStride: active.panel,
		c: c.Data, cRows: b.multiples(c.Rows, c.Stride), cols: c.Cols, floor: negativeInfinity,
		batch: b.heads, aStep: leftStep, bStep: rightStep, cStep: cStep,
	}
	if accumulate {
		b.product.addend = c.Data
	}
	b.product.run(&active.tiles)
}
