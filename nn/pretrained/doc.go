// Package pretrained holds the weights that are built into the program, so that
// the commands work offline and with no model file.
package pretrained
