package search

// Config holds the settings of a search. Start from [DefaultConfig].
type Config struct {
	Simulations int     // per tree and run
	Considered  int     // the most root actions that enter sequential halving
	GumbelScale float64 // multiplies the root's noise; 0 makes the search deterministic
	MaxDepth    int     // nodes this far below the root count as terminal; 0 is no limit

	// An action's value q adds (VisitOffset + most visits) × ValueScale × q to
	// its logit. Unless RawValues is set, the values at each node are first
	// rescaled to [0, 1].
	VisitOffset float64
	ValueScale  float64
	RawValues   bool

	Trace bool // records each halving round, for [Tree.Trace]
}

// DefaultConfig returns mctx's default settings, with 64 simulations.
func DefaultConfig() Config {
	return Config{Simulations: 64, Considered: 16, GumbelScale: 1, VisitOffset: 50, ValueScale: 0.1}
}
