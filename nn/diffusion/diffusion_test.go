package diffusion

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/tangram"
)

func randomTangrams(rng *rand.Rand) (figures []env.State) {
	for range 12 {
		figures = append(figures, env.PlayRandom(tangram.New(), rng))
	}
	return figures
}

func TestDraftsKeepTheFigure(t *testing.T) {
	figures := randomTangrams(rand.New(rand.NewPCG(1, 2)))
	p := Survey(figures, 8)
	if len(p.Outlines) != 6 || p.Validate() != nil {
		t.Fatalf("got %+v, want five kinds and the parallelogram turned over", p)
	}
	for _, s := range figures {
		if iou := env.IoU(p.figure(p.Draft(s)).Transform(1, s.Views().Silhouette.Center()), env.FigureOf(s)); math.Abs(iou-1) > 1e-9 {
			t.Errorf("IoU %v", iou)
		}
	}
}

func TestGuidanceHasItsEquationsValues(t *testing.T) {
	square := env.Box{}.Square(2).Piece(0).Corners()
	p := Pieces{Outlines: []Outline{{0, square}}, Turns: 4, Deviation: pose{1, 1, 1}}
	for name, c := range map[string]struct {
		draft  Draft
		region env.Box
		want   float64
	}{
		"apart":       {Draft{{}, {pose: pose{5, 0, math.Pi}}}, env.Box{}, 0},
		"askew":       {Draft{{pose: pose{0, 0, math.Pi/2 + 0.3}}}, env.Box{}, 0.3 * 0.3},
		"overlapping": {Draft{{}, {pose: pose{0.25, -0.5, 0}}}, env.Box{}, 1.5 - slack},
		"outside":     {Draft{{pose: pose{0, 6, 0}}}, env.Box{}.Square(10), 2 - slack},
	} {
		if got, _ := p.guidance(c.draft, c.region); math.Abs(got-c.want) > 1e-5 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestGuidanceHasTheGradientOfItsLoss(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	figures, region := randomTangrams(rng), env.Box{}.Square(12)
	m := Model{Config: Config{Pieces: Survey(figures, 8)}}
	d, _ := m.scatter(tangram.New(), rng)
	loss, gradient := m.Pieces.guidance(d, region)
	for i := range d {
		for k := range d[i].pose {
			moved := slices.Clone(d)
			moved[i].pose[k] += 1e-7
			if after, _ := m.Pieces.guidance(moved, region); math.Abs((after-loss)/1e-7-gradient[i][k]) > 1e-3 {
				t.Errorf("piece %d, coordinate %d: got %v, want %v", i, k, gradient[i][k], (after-loss)/1e-7)
			}
		}
	}
}

// For normal data the best guess at the noise has a closed form, so the sampler is tested alone.
func TestDenoisingRecoversANormalDistribution(t *testing.T) {
	const mean, deviation = 1, 0.5
	rng := rand.New(rand.NewPCG(1, 2))
	m := Model{Config: Config{Pieces: Survey(randomTangrams(rng), 8)}, signal: cosineSchedule(300)}
	var samples []float64
	for range 500 {
		d := Draft{{pose: pose{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}}}
		for time := 300; time > 0; time-- {
			var noise []float32
			for _, x := range d[0].pose {
				a := m.signal[time]
				noise = append(noise, float32(math.Sqrt(1-a)*(x-math.Sqrt(a)*mean)/(a*deviation*deviation+1-a)))
			}
			m.denoise(d, noise, time, 0, env.Box{}, rng)
		}
		samples = append(samples, d[0].pose[:]...)
	}
	if m, s := stat.MeanStdDev(samples, nil); math.Abs(m-mean) > 0.04 || math.Abs(s-deviation) > 0.03 {
		t.Errorf("got %.3f ± %.3f, want %v ± %v", m, s, mean, deviation)
	}
}
