package kernels

// Every arm64 processor has NEON.
func assemblyPaths() []*path { return []*path{newPath("neon", 4, 16, installNEON)} }
