package diffusion

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/nn"
)

// A Request asks for the pieces that an empty start has left.
type Request struct {
	Prompt string
	Start  env.State
	Region env.Box // into which guidance pushes them, unless it is empty
}

const (
	wave = 64 // figures that are made at once
	// farthest bounds a standardised pose. Early guesses, from nearly pure noise, are wild.
	farthest = 4
)

// Sample makes a figure for each request, with guidance of the given scale, β.
// Its angles are allowed ones, but its pieces may lie anywhere.
func (m *Model) Sample(ctx context.Context, requests []Request, scale float64, rng *rand.Rand) (figures []env.Figure, err error) {
	if err := nn.Within("guidance", scale, 0, 1000); err != nil {
		return nil, err
	}
	t := autograd.NewTape(m.backend, autograd.Infer)
	for some := range slices.Chunk(requests, wave) {
		drafts, prompts := make([]Draft, len(some)), make([]string, len(some))
		for i, r := range some {
			if drafts[i], err = m.scatter(r.Start, rng); err != nil {
				return nil, err
			}
			prompts[i] = r.Prompt
		}
		goals := m.Prompt.Forward(t, prompts).Floats()
		for time := m.Timesteps; time > 0; time-- {
			if t.Reset(); ctx.Err() != nil {
				return nil, ctx.Err()
			}
			noise := m.forward(t.Input(goals, len(some), m.Text.Width), drafts, slices.Repeat([]int{time}, len(some))).Floats()
			for i, r := range some {
				m.denoise(drafts[i], noise[i*len(noise)/len(some):], time, scale, r.region(), rng)
			}
		}
		for i, r := range some {
			figures = append(figures, m.Pieces.figure(drafts[i]).Transform(1, r.middle()))
		}
	}
	return figures, nil
}

func (r Request) middle() env.Point { return r.Start.Views().Silhouette.Center() }

// region is the Region as a draft sees it.
func (r Request) region() env.Box {
	if r.Region == (env.Box{}) {
		return r.Region
	}
	return env.Box{Min: r.Region.Min.Sub(r.middle()), Max: r.Region.Max.Sub(r.middle())}
}

// scatter gives each piece that is left a pose of pure noise, and a side up by lot.
func (m *Model) scatter(s env.State, rng *rand.Rand) (d Draft, err error) {
	for kind := range s.Spec().Kinds {
		var sides []int
		for i, o := range m.Pieces.Outlines {
			if o.Kind == kind {
				sides = append(sides, i)
			}
		}
		for range s.Remaining(kind) {
			if sides == nil {
				return nil, fmt.Errorf("the model has seen no piece of kind %d", kind)
			}
			d = append(d, posed{sides[rng.IntN(len(sides))], pose{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}})
		}
	}
	return d, nil
}

// denoise takes a draft one step back in time, given the noise that the model found in it.
func (m *Model) denoise(d Draft, noise []float32, time int, scale float64, region env.Box, rng *rand.Rand) {
	signal, before := m.signal[time], m.signal[time-1]
	beta := 1 - signal/before
	clean := slices.Clone(d)
	for i := range clean {
		for k, x := range d[i].pose {
			guess := (x - math.Sqrt(1-signal)*float64(noise[i*len(pose{})+k])) / math.Sqrt(signal)
			clean[i].pose[k] = min(max(guess, -farthest), farthest)
		}
	}
	// The rules say little of a noisy draft, so they judge the guess at the clean one.
	_, gradient := m.Pieces.guidance(clean, region)
	for i := range d {
		for k, x := range d[i].pose {
			mean := (math.Sqrt(before)*beta*clean[i].pose[k] + math.Sqrt(1-beta)*(1-before)*x) / (1 - signal)
			push := min(max(scale*beta*gradient[i][k], -math.Sqrt(beta)), math.Sqrt(beta)) // no stronger than a step's noise
			d[i].pose[k] = mean - push + math.Sqrt(beta*(1-before)/(1-signal))*rng.NormFloat64()
		}
	}
}
