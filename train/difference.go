package train

import (
	"fmt"
	"slices"
	"strings"
)

// firstDifference describes the first line in which two texts differ, and is empty
// if there is none. Where they are TOML from the same type, a setting that only
// the second has is no difference if it is zero.
func firstDifference(before, now string) string {
	isBreak := func(r rune) bool { return r == '\n' }
	was, table := strings.FieldsFunc(before, isBreak), ""
	for line := range strings.FieldsFuncSeq(now, isBreak) {
		key, value, isSetting := strings.Cut(line, " = ")
		if strings.HasPrefix(line, "[") {
			table = line + " "
		}
		switch {
		case len(was) > 0 && was[0] == line:
			was = was[1:]
		case line[0] == '[':
		case len(was) > 0 && (!isSetting || strings.HasPrefix(was[0], key+" = ")):
			return fmt.Sprintf("%s%.80s, not %.80s", table, was[0], line)
		case !slices.Contains([]string{"0", "0.0", "false", "''", "[]"}, value):
			return fmt.Sprintf("%sno %.80s, not %.80s", table, key, line)
		}
	}
	return fmt.Sprintf("%.80s", strings.Join(was, " "))
}
