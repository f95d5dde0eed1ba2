// Package methods compares ways of composing, as Tables 1 and 3 of the GAG MCTS
// paper do. Each way is tried at several settings on the development split, and
// the best of them is measured on figures or problems that were held out.
package methods

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/rect"
	"github.com/gestalt/gestalt/eval"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/tensor"
)

// Options say what to measure. Only the tangram suite needs any.
type Options struct {
	Data      string   // KiloGram, or a folder of labelled drawings
	Runs      []string // run folders or model files, beside the embedded model
	Judge     string   // a model of "train clip" in place of the embedded judge
	Inception string   // a folder or hub name for [inception.Load]; empty does without

	// The settings that are tried; if empty, the paper's.
	Temperatures, Gumbels, Guidances []float64

	All   bool           // report every setting, and not the one that development chose
	Only  *regexp.Regexp // keeps the rows that match, by their label without its setting
	Limit int            // on the cases of each set; 0 for none

	Backend  tensor.Backend // nil for the CPU
	Progress io.Writer      // nil for silence
}

// Embedded is the [eval.Row.Model] of the embedded model.
const Embedded = "embedded"

func (o *Options) complete() error {
	o.Backend, o.Progress = cmp.Or[tensor.Backend](o.Backend, tensor.CPU{}), cmp.Or(o.Progress, io.Discard)
	err := nn.Within("the limit", o.Limit, 0, math.MaxInt32)
	for _, s := range []struct {
		name   string
		values *[]float64
		usual  []float64
	}{{"a temperature", &o.Temperatures, []float64{1, 0.5, 0}}, {"a Gumbel scale", &o.Gumbels, []float64{1, 0.5, 0}}, {"a guidance", &o.Guidances, []float64{0.1, 1, 10}}} {
		if len(*s.values) == 0 {
			*s.values = s.usual
		}
		for _, value := range *s.values {
			err = cmp.Or(err, nn.Within(s.name, value, 0, 100))
		}
	}
	return err
}

func (o Options) wants(r eval.Row) bool { return o.Only == nil || o.Only.MatchString(r.Label()) }

func limited[T any](o Options, cases []T) []T {
	return cases[:min(len(cases), cmp.Or(o.Limit, len(cases)))]
}

// A commission asks for one figure.
type commission struct {
	compose.Request
	problem *rect.Problem // for a packing
}

// A sampler makes a figure for each commission.
type sampler func(context.Context, []commission, *rand.Rand) ([]env.Figure, error)

// An entry is a way of composing, which becomes a row.
type entry struct {
	eval.Row
	knob     string    // the name of its setting, if it has one
	settings []float64 // to try
	at       func(setting float64) sampler
	enforced bool // the rules tell it the region of a packing
}

// fixed returns an entry with no setting.
func fixed(model, method string, s sampler) entry {
	return entry{Row: eval.Row{Model: model, Method: method}, settings: []float64{0}, at: func(float64) sampler { return s }}
}

// run samples from one seed, so that a row does not depend on which others are measured.
func (s sampler) run(ctx context.Context, commissions []commission) ([]env.Figure, error) {
	return s(ctx, commissions, rand.New(rand.NewPCG(1, 1)))
}

// A suite is how a task grades samplers.
type suite interface {
	// merit is on the development split, and higher is better.
	merit(context.Context, sampler) (float64, error)
	measure(ctx context.Context, s sampler, enforced bool) ([]eval.Figure, error)
}

// compare measures entries. After an error it returns the rows so far.
func (o Options) compare(ctx context.Context, name string, s suite, entries []entry) (rows []eval.Row, err error) {
	for _, e := range entries {
		if !o.wants(e.Row) {
			continue
		}
		fmt.Fprintln(o.Progress, "measuring", e.Label())
		if !o.All && len(e.settings) > 1 {
			if e.settings, err = e.choose(ctx, s); err != nil {
				return rows, err
			}
		}
		for _, setting := range e.settings {
			row := e.Row
			if row.Suite = name; e.knob != "" {
				row.Method += fmt.Sprintf(", %s = %g", e.knob, setting)
			}
			if row.Figures, err = s.measure(ctx, e.at(setting), e.enforced); err != nil {
				return rows, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// choose returns the one setting of greatest merit.
func (e entry) choose(ctx context.Context, s suite) (_ []float64, err error) {
	merits := make([]float64, len(e.settings))
	for i, setting := range e.settings {
		if merits[i], err = s.merit(ctx, e.at(setting)); err != nil {
			return nil, err
		}
	}
	return e.settings[max(0, slices.Index(merits, slices.Max(merits))):][:1], nil
}

// grouped puts figures under a heading.
func grouped(group string, figures ...eval.Figure) []eval.Figure {
	for i := range figures {
		figures[i].Group = group
	}
	return figures
}

// share is the proportion of n cases, counted from 0, for which something holds.
func share(name string, n int, holds func(i int) bool) eval.Figure {
	count := 0.0
	for i := range n {
		if holds(i) {
			count++
		}
	}
	return eval.Proportion(name, count, n)
}
