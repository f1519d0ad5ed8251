package dot

import (
	"regexp"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/machine"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

func isMealy(label token) bool {
	return strings.Contains(plain(label), "/") || label.kind == markup && lineBreak.MatchString(label.text)
}

// stacked matches an output that holds another input/output on a new line.
var stacked = regexp.MustCompile(`(\n|\\[nlr]).*/`)

// splitLabel reads "in/out", or <in1 | in2<br/>out> as LearnLib draws it. An
// output may hold more slashes.
func splitLabel(label token) (inputs []string, output string, ok bool) {
	if halves := lineBreak.Split(label.text, 3); label.kind == markup && len(halves) > 1 {
		twoPairs := strings.Contains(unmark(halves[0]), "/") && strings.Contains(unmark(halves[1]), "/")
		return strings.Split(unmark(halves[0]), "|"), unmark(halves[1]), len(halves) == 2 && !twoPairs
	}
	input, output, ok := strings.Cut(plain(label), "/")
	return []string{input}, strings.TrimSpace(output), ok && !stacked.MatchString(output)
}

func mealy(m machine.Machine, edges []edge, output string) (concepts.Domain, concepts.Concept, error) {
	for _, e := range edges {
		inputs, said, ok := splitLabel(e.label)
		for _, input := range inputs {
			if input = strings.TrimSpace(input); !ok || input == "" {
				return nil, nil, source.Errorf(e.line, "the label %v is not one input/output, as in a Mealy machine; for a DFA, leave output unset", e.label)
			} else if len(m.Edges) == source.MaxSize {
				return nil, nil, source.Errorf(e.line, "there are more than %d transitions", source.MaxSize)
			}
			m.Edges = append(m.Edges, machine.Edge{From: e.from.name, To: e.to.name, Letter: input, Output: said, Line: e.line})
		}
	}
	if err := m.RefuseCompounds(splitList, "draw an edge for each input"); err != nil {
		return nil, nil, err
	}
	return m.Mealy(output)
}
