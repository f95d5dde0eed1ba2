package cuda

// Start is [OpenOn] without the self-check, which is slow in the interpreter.
var Start = start
