package nn

import "fmt"

// A Config is all that a model's constructor needs. It is stored as JSON.
type Config interface {
	// Validate reports a setting from which no model can be built.
	Validate() error
}

// Within is for Validate methods: it reports a setting outside [least, most].
func Within[T int | float32 | float64](name string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v, want %v to %v", name, value, least, most)
}

// Section is for Validate methods: it validates a part of a configuration, and names it in any error.
func Section(name string, part Config) error {
	if err := part.Validate(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
