package course

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	//go:embed head.yaml
	head string
	//go:embed starter.yaml
	starter string
	//go:embed papers.yaml
	papers string
)

// Starter returns a commented file with a ready course on monotone DNF and automata.
func Starter(start time.Time, length time.Duration) []byte { return ready(starter, start, length) }

// Papers returns one with a challenge for each main theorem of the two papers.
func Papers(start time.Time, length time.Duration) []byte { return ready(papers, start, length) }

// ready freezes the scoreboard for the last eighth of the time, or at most an hour.
func ready(challenges string, start time.Time, length time.Duration) []byte {
	end := start.Add(length)
	return []byte(strings.NewReplacer(
		"START", start.Format(TimeLayout),
		"FREEZE", end.Add(-min(length/8, time.Hour)).Format(TimeLayout),
		"END", end.Format(TimeLayout),
	).Replace(head) + challenges)
}

var (
	parLine    = regexp.MustCompile(`^([\s-]*par\s*:\s*)["']?\d+["']?`)
	budgetLine = regexp.MustCompile(`^([\s-]*)budget\s*:.*?(\r?\n|$)`)
)

// WithPar returns the file's text with the given par for each named graded
// challenge. All else, comments and layout included, stays as it is.
func (c *Course) WithPar(par map[string]int) ([]byte, error) {
	text := strings.SplitAfter(string(c.Source.Text), "\n")
	for _, ch := range slices.Backward(c.Challenges) { // so that a new line moves none still to come
		value, ok := par[ch.Name]
		if !ok {
			continue
		}
		old, budget := ch.lines.of("par")-1, ch.lines.of("budget")-1
		if ch.lines.has("par") && parLine.MatchString(text[old]) {
			text[old] = parLine.ReplaceAllString(text[old], "${1}"+strconv.Itoa(value))
		} else if m := budgetLine.FindStringSubmatch(text[budget]); m != nil && !ch.lines.has("par") {
			ending := "\n"
			if strings.HasSuffix(text[0], "\r\n") {
				ending = "\r\n"
			}
			text[budget] = fmt.Sprintf("%s%s%*spar: %d%s", strings.TrimSuffix(text[budget], m[2]), ending, len(m[1]), "", value, ending)
		} else {
			return nil, c.locate(ch.lines.errorf("par", "it can be rewritten only in UTF-8 with one key a line: set it to %d by hand", value))
		}
	}
	return []byte(strings.Join(text, "")), nil
}
