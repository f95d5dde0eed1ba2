// Package tour holds the code of the guided tour, as examples that run with the
// tests. The chapters are the Markdown files beside it; start at README.md.
package tour
