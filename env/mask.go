package env

// A Mask says how many of a task's rules limit the actions. The weaker ones are
// for baselines, which must learn the rules and may break them.
type Mask int

const (
	// ExactMask is the task's own rules.
	ExactMask Mask = iota
	// PartialMask is the paper's. It offers only the pieces that are left, but they may overlap.
	PartialMask
	// NoMask offers any piece, so a figure may have too many of one kind.
	NoMask
)

// String returns a name such as "exact mask".
func (m Mask) String() string { return [...]string{"exact mask", "partial mask", "no mask"}[m] }

// Loosener is a [State] whose task can be played under the weaker masks.
type Loosener interface {
	// Loosen returns the same position under a weaker mask. An action that was legal
	// keeps its meaning and a game its length, but two actions may make one placement.
	Loosen(Mask) State
}

// Apply returns a state under the mask. A weaker one needs a [Loosener].
func (m Mask) Apply(s State) State {
	if m == ExactMask {
		return s
	}
	return s.(Loosener).Loosen(m)
}
