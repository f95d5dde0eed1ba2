package rect

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The limits on what the parsers accept.
const (
	MaxSide   = 1000 // cells along a side of a region or a piece
	MaxPieces = 1000 // pieces in a problem
)

var sizePattern = regexp.MustCompile(`^\s*(\d+)\s*[xX×*]\s*(\d+)\s*$`)

// ParseSize reads a size such as "7x5", "7×5" or "7 X 5".
func ParseSize(text string) (Size, error) {
	match := sizePattern.FindStringSubmatch(text)
	if match == nil {
		return Size{}, fmt.Errorf("size %.40q: want width x height in whole cells, such as 7x5", text)
	}
	w, okW := parseUpTo(match[1], MaxSide)
	h, okH := parseUpTo(match[2], MaxSide)
	if !okW || !okH {
		return Size{}, fmt.Errorf("size %.40q: each side must be from 1 to %d", text, MaxSide)
	}
	return Size{w, h}, nil
}

// ParsePieces reads a list of sizes with counts, such as "1x2:3,2x3:2". A size
// with no count is one piece. Equal sizes are merged, whichever way they are turned.
func ParsePieces(text string) ([]Stock, error) {
	var pieces []Stock
	total := 0
	for item := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(item) == "" {
			continue
		}
		sizeText, countText, counted := strings.Cut(item, ":")
		size, err := ParseSize(sizeText)
		if err != nil {
			return nil, err
		}
		if !counted {
			countText = "1"
		}
		count, ok := parseUpTo(countText, MaxPieces)
		if !ok {
			return nil, fmt.Errorf("pieces %.40q: the count must be a whole number from 1 to %d, with a comma before the next size", item, MaxPieces)
		}
		if total += count; total > MaxPieces {
			return nil, fmt.Errorf("more than %d pieces", MaxPieces)
		}
		pieces = withStock(pieces, Stock{size, count})
	}
	if pieces == nil {
		return nil, fmt.Errorf("pieces %.40q: want a list such as 1x2:3,2x3:2", text)
	}
	return pieces, nil
}

func parseUpTo(text string, limit int) (int, bool) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	return n, err == nil && 1 <= n && n <= limit
}
