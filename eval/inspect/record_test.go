package inspect

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

var cpu tensor.CPU

func newScope() (nn.Scope, *rand.Rand) {
	rng := rand.New(rand.NewPCG(1, 2))
	return nn.NewScope(cpu, rng), rng
}

func layerOf(t *testing.T, trace *Trace, name string) *Layer {
	t.Helper()
	l, err := trace.Layer(name)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func arrayOf(t *testing.T, trace *Trace, layer, name string) Array {
	t.Helper()
	a, err := layerOf(t, trace, layer).Array(name)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// small traces 3·relu(x·w) for x = (1, 2), in a model that has another layer to spare.
func small() *Trace {
	s, _ := newScope()
	hidden := nn.NewLinear(s.In("net").In("hidden"), 2, 2).Then(tensor.ReLU)
	hidden.Weight.Value.SetFloats([]float32{1, -1, 2, -2})
	nn.NewProjection(s.In("spare"), 1, 5)
	return Record(cpu, s.Params(), func(t *autograd.Tape) *autograd.Var {
		return hidden.Forward(t.Input([]float32{1, 2}, 1, 2)).Scale(3)
	})
}

func TestATraceHoldsEachLayersNumbers(t *testing.T) {
	trace := small()
	output, gradient := &Statistics{Mean: 2.5, Std: 2.5, Max: 5, Zeros: 0.5}, &Statistics{Mean: 3, Min: 3, Max: 3}
	work := Cost{FLOPs: 8}
	want := []*Layer{
		{Name: Root, Shape: tensor.Shape{1, 2}, Calls: 1, TotalParams: 11, Statistics: &Statistics{Mean: 7.5, Std: 7.5, Max: 15, Zeros: 0.5},
			Gradient: &Statistics{Mean: 1, Min: 1, Max: 1}, Cost: work, Backward: work, Tensors: []string{"output", "gradient"}},
		{Name: "net", Depth: 1, Shape: tensor.Shape{1, 2}, TotalParams: 6, Statistics: output, Gradient: gradient, Cost: work, Backward: work,
			Tensors: []string{"output", "gradient"}},
		{Name: "net.hidden", Depth: 2, Shape: tensor.Shape{1, 2}, Calls: 1, Params: 6, TotalParams: 6, Statistics: output, Gradient: gradient,
			Cost: work, Backward: work, Tensors: []string{"output", "gradient", "weight", "weight.gradient", "bias", "bias.gradient"}},
		{Name: "spare", Depth: 1, Params: 5, TotalParams: 5, Tensors: []string{"weight"}},
	}
	if diff := cmp.Diff(want, trace.Layers, cmpopts.IgnoreUnexported(Layer{}), cmpopts.IgnoreFields(Cost{}, "Seconds", "GFLOPS")); diff != "" {
		t.Error(diff)
	}
	if got := arrayOf(t, trace, "net.hidden", "weight.gradient").Values; !slices.Equal(got, []float32{3, 0, 6, 0}) {
		t.Errorf("the weight's gradient is %v", got)
	}
	if _, err := trace.Layer("net.hiden.x"); err == nil || !strings.HasSuffix(err.Error(), "net has net.hidden") {
		t.Errorf("a misspelt layer gives %v", err)
	}
}

func TestFLOPsAreThoseOfTheFormulas(t *testing.T) {
	s, rng := newScope()
	filter := nn.Filter{Size: 4, Stride: 2, Pad: 1}
	down, up := nn.NewConv(s.In("down"), 3, 5, filter), nn.NewDeconv(s.In("up"), 5, 6, filter)
	attention, images := nn.NewAttention(s.In("attn"), 6, 2), reference.Random(rng, 2, 8, 8, 3)
	trace := Record(cpu, s.Params(), func(t *autograd.Tape) *autograd.Var {
		x := up.Forward(down.Forward(t.Const(images))).Reshape(2, 64, 6)
		return attention.Forward(x.Narrow(1, 0, 10), x, autograd.Mask{})
	})
	const projections, products = 2 * 2 * (10 + 64) * 6 * 6, 2 * 2 * 10 * 64 * 6
	for name, want := range map[string]struct{ multiplyAdds, backwardTimes int64 }{
		"down": {2 * 4 * 4 * 16 * 3 * 5, 1}, // its input needs no gradient
		"up":   {2 * 4 * 4 * 16 * 5 * 6, 2},
		"attn": {projections + products, 2},
	} {
		if l := layerOf(t, trace, name); l.FLOPs != 2*want.multiplyAdds || l.Backward.FLOPs != want.backwardTimes*l.FLOPs {
			t.Errorf("%s: %d FLOPs forward and %d backward, want %+v", name, l.FLOPs, l.Backward.FLOPs, want)
		}
	}
}

func TestTheAttentionMapExplainsTheKernelsResult(t *testing.T) {
	_, rng := newScope()
	q, k, v := reference.Random(rng, 2, 3, 4), reference.Random(rng, 2, 5, 4), reference.Random(rng, 2, 5, 4)
	for _, causal := range []bool{false, true} {
		trace := Record(cpu, nil, func(t *autograd.Tape) *autograd.Var {
			mask := nn.PaddingMask(t, []int{5, 4}, 5)
			mask.Causal = causal
			return autograd.Attention(t.Const(q), t.Const(k), t.Const(v), 2, mask)
		})
		tape := autograd.NewTape(cpu, autograd.Infer)
		weights, output := arrayOf(t, trace, Root, "attention"), arrayOf(t, trace, Root, "output")
		mixed := tape.Input(weights.Values, weights.Shape...).MatMul(tape.Const(v).Reshape(2, 5, 2, 2).Transpose(1, 2))
		reference.Close(t, "the mixed values", mixed.Transpose(1, 2).Reshape(2, 3, 4).Value(), tensor.FromFloats(cpu, output.Values, output.Shape...), reference.Tolerance)
	}
}

func TestTheGraphHasEachOpAndEdge(t *testing.T) {
	for layer, want := range map[string][]string{
		Root: {`subgraph "cluster net.hidden"`, `n0 [label="input\n1×2"`, `n1 [label="weight\n2×2"`, `n3 [label="Linear\n1×2"`, `n4 [label="Affine\n1×2"`,
			"n0 -> n3 [style=dashed]\n", "n1 -> n3\n", "n2 -> n3\n", "n3 -> n4\n"},
		"net": {"n0 -> n3", "n1 -> n3", "n2 -> n3"},
	} {
		var dot strings.Builder
		if err := layerOf(t, small(), layer).WriteDOT(&dot); err != nil {
			t.Fatal(err)
		}
		missing := slices.DeleteFunc(slices.Clone(want), func(part string) bool { return strings.Contains(dot.String(), part) })
		if len(missing) > 0 || strings.Count(dot.String(), "->") != strings.Count(strings.Join(want, ""), "->") {
			t.Errorf("missing %q, or other edges, in\n%s", missing, &dot)
		}
	}
}

func TestStatisticsLeaveOutWhatIsNotFinite(t *testing.T) {
	a := Array{Values: []float32{1, float32(math.NaN()), 3, float32(math.Inf(-1))}}
	if got, want := a.Statistics(), (Statistics{Mean: 2, Std: 1, Min: 1, Max: 3, NotFinite: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
