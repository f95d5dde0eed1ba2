package nn

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// CrossEntropy is the mean of -log softmax(logits)[label] over the rows of
// logits […, classes]. Rows with a negative label are left out.
func CrossEntropy(logits *autograd.Var, labels []int) *autograd.Var {
	counted := 0
	for _, label := range labels {
		if label >= 0 {
			counted++
		}
	}
	rows := logits.Shape()[:len(logits.Shape())-1]
	return logits.CrossEntropy(logits.Tape().Indices(labels, rows...)).Sum().Scale(1 / float32(max(1, counted)))
}

// SoftCrossEntropy is [CrossEntropy] against whole distributions. The logits
// must be finite: hide a class with a large negative number.
func SoftCrossEntropy(logits, target *autograd.Var) *autograd.Var {
	requireSameShape("SoftCrossEntropy", logits, target)
	return logits.LogSoftmax().Mul(target).Sum(-1).Mean().Neg()
}

// BinaryCrossEntropy is the mean loss of sigmoid(logits) against probabilities.
func BinaryCrossEntropy(logits, target *autograd.Var) *autograd.Var {
	requireSameShape("BinaryCrossEntropy", logits, target)
	return logits.Softplus().Sub(logits.Mul(target)).Mean()
}

// MSE is the mean squared difference.
func MSE(x, target *autograd.Var) *autograd.Var {
	requireSameShape("MSE", x, target)
	difference := x.Sub(target)
	return difference.Dot(difference).Scale(1 / float32(x.Value().Size()))
}

// requireSameShape stops [n] and [n, 1] from quietly broadcasting to [n, n].
func requireSameShape(op string, x, target *autograd.Var) {
	if !x.Shape().Equal(target.Shape()) {
		tensor.Misfit(op, "the shapes differ", x.Shape(), target.Shape())
	}
}
