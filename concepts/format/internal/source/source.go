// Package source holds what the readers of all formats share: limits, errors that
// name a line, and the rules for names and outputs.
package source

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
)

const (
	// MaxBytes bounds a file.
	MaxBytes = 64 << 20
	// MaxSize bounds the literals, gates or transitions of a file, as a lesson's
	// default limits bound those of a hypothesis.
	MaxSize = 1 << 22
	// MaxNesting bounds elements within elements, gates within gates and
	// subgraphs within subgraphs, and so the readers' stacks.
	MaxNesting = 10_000
)

// Errorf returns an error about a line, which counts from 1.
func Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// Lines yields the number and the trimmed text of each line that is not blank.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// Number reads a whole number from low to high. The error calls it what.
func Number(what, text string, low, high int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < low || n > high {
		return 0, fmt.Errorf("%s is %.40q, want a number from %d to %d", what, text, low, high)
	}
	return n, nil
}

// Output returns the index of the wanted one of count outputs, of which the first
// may have names. An index takes precedence over a name, so that every output can
// be chosen. Only a sole output need not be.
func Output(wanted string, count int, names ...string) (int, error) {
	if k, err := strconv.Atoi(wanted); err == nil && 0 <= k && k < count || wanted == "" && count == 1 {
		return k, nil
	}
	choices := fmt.Sprintf("an index from 0 to %d", count-1)
	if named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }); len(named) > 0 {
		choices += " or one of " + List(named)
	}
	switch k := slices.Index(names, wanted); {
	case wanted == "":
		return 0, fmt.Errorf("there are %d outputs: set output to %s", count, choices)
	case k < 0 && count == 1:
		return 0, fmt.Errorf("there is no output %.40q: there is only one, so leave output unset", wanted)
	case k < 0:
		return 0, fmt.Errorf("there is no output %.40q: set output to %s", wanted, choices)
	case slices.Contains(names[k+1:], wanted):
		return 0, fmt.Errorf("several outputs are called %.40q: set output to an index from 0 to %d", wanted, count-1)
	default:
		return k, nil
	}
}

// List quotes the first few names for a message.
func List(names []string) string {
	const most = 24
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// Terms collects the rows of a PLA or the clauses of a CNF.
type Terms struct {
	terms []concepts.Term
	size  int
}

// Add adds the conjunction of the literals, unless they contradict each other.
func (s *Terms) Add(literals []concepts.Literal) error {
	if s.size += 1 + len(literals); s.size >= MaxSize {
		return fmt.Errorf("there are more than %d terms and literals", MaxSize)
	}
	if t, ok := concepts.NewTerm(literals...); ok {
		s.terms = append(s.terms, t)
	}
	return nil
}

// DNF returns the disjunction of the terms.
func (s *Terms) DNF() *concepts.DNF { return concepts.NewDNF(s.terms...) }
