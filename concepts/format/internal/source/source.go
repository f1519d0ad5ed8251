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
			line = strings.TrimSpace(line)
			if line != "" && !yield(number, line) {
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

// A Function is what a file holds, or one of its outputs.
type Function struct {
	Domain  concepts.Domain
	Concept concepts.Concept
	// Output is the name of the one that was taken, or #k if it has none. It is
	// empty if there is nothing to tell.
	Output string
}

// Output returns the index of the wanted one of count outputs, of which the first
// may have names. It is wanted by name, or as #k by its index from 0. The # may be
// left out unless some name is a number. Only a sole output need not be chosen.
func Output(wanted string, count int, names ...string) (int, error) {
	if wanted == "" && count == 1 {
		return 0, nil
	}
	first, last := "0", strconv.Itoa(count-1)
	if k := slices.Index(names, wanted); k >= 0 && wanted != "" {
		if slices.Contains(names[k+1:], wanted) {
			return 0, fmt.Errorf("several outputs are called %.40q: set output to an index from #%s to #%s", wanted, first, last)
		}
		return k, nil
	}
	index, marked := strings.CutPrefix(wanted, "#")
	numbered := slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" })
	if k, err := strconv.Atoi(index); err == nil && 0 <= k && k < count && (marked || !numbered) {
		return k, nil
	}
	if numbered {
		first, last = "#"+first, "#"+last
	}
	choices := fmt.Sprintf("an index from %s to %s", first, last)
	if named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }); len(named) > 0 {
		choices += " or one of " + List(named)
	}
	switch {
	case wanted == "":
		return 0, fmt.Errorf("there are %d outputs: set output to %s", count, choices)
	case count == 1:
		return 0, fmt.Errorf("there is no output %.40q: there is only one, so leave output unset", wanted)
	}
	return 0, fmt.Errorf("there is no output %.40q: set output to %s", wanted, choices)
}

// Chosen returns what [Function] calls output k.
func Chosen(k, count int, names ...string) string {
	switch {
	case k < len(names) && names[k] != "":
		return names[k]
	case count > 1:
		return "#" + strconv.Itoa(k)
	}
	return ""
}

// List quotes the first few names for a message.
func List(names []string) string {
	const most = 24
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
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
	s.size += 1 + len(literals)
	if s.size >= MaxSize {
		return fmt.Errorf("there are more than %d terms and literals", MaxSize)
	}
	if t, ok := concepts.NewTerm(literals...); ok {
		s.terms = append(s.terms, t)
	}
	return nil
}

// DNF returns the disjunction of the terms.
func (s *Terms) DNF() *concepts.DNF { return concepts.NewDNF(s.terms...) }
