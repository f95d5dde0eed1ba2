// Package eval measures models, and prints the results as tables.
package eval

import (
	"encoding/json"
	"math"
)

// A Row is one model's results on a suite.
type Row struct {
	Suite   string   `json:"suite"`
	Model   string   `json:"model"`            // empty for a method that needs none
	Method  string   `json:"method,omitempty"` // how the model was used
	Figures []Figure `json:"figures"`
}

// A Figure is a percentage of N cases, or a distance, with its 95% interval.
type Figure struct {
	Name    string  `json:"name"`
	Percent float64 `json:"percent"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	N       int     `json:"n"`

	Distance *float64 `json:"distance,omitempty"` // in place of Percent

	Group       string `json:"group,omitempty"`         // its heading in [WriteGroups]
	Detail      bool   `json:"-"`                       // it is shown only on request
	NotZeroShot bool   `json:"not_zero_shot,omitempty"` // the model trained on a task that the paper's never saw
}

// Proportion returns successes out of n, which is positive, with Wilson's
// interval. Successes may be fractional, when each case is a mean of trials.
func Proportion(name string, successes float64, n int) Figure {
	const z = 1.959964
	p, prior := successes/float64(n), z*z/float64(n)
	centre := (p + prior/2) / (1 + prior)
	reach := math.Sqrt(prior*p*(1-p)+prior*prior/4) / (1 + prior)
	return Figure{Name: name, Percent: 100 * p, Low: 100 * max(0, centre-reach), High: 100 * min(1, centre+reach), N: n}
}

// MarshalJSON gives a distance no percentage.
func (f Figure) MarshalJSON() ([]byte, error) {
	type fields Figure
	if f.Distance == nil {
		return json.Marshal(fields(f))
	}
	return json.Marshal(struct {
		fields
		Percent *float64 `json:"percent,omitempty"`
	}{fields: fields(f)})
}

// Label names the row in a table.
func (r Row) Label() string {
	if r.Model == "" || r.Method == "" {
		return r.Model + r.Method
	}
	return r.Model + ": " + r.Method
}
