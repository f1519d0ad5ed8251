package dot

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// speaking returns the number of states that have an output.
func (d *drawing) speaking() (count int) {
	for _, n := range d.states {
		if _, ok := d.outputOf(n); ok {
			count++
		}
	}
	return count
}

// recordEscape matches a character that would otherwise shape a record, or a field's port.
var recordEscape = regexp.MustCompile(`\\([{}|<> ])|^\s*<\w+> `)

// outputOf reads a state's label. AALpy draws a record "name|output", and LearnLib
// writes "name / output".
func (d *drawing) outputOf(n *node) (output string, ok bool) {
	if d.literal() {
		_, output, ok = halves(n.label, "|")
		return output, ok
	}
	text := shown(n.label)
	if strings.HasSuffix(n.shape.text, "record") {
		if strings.HasPrefix(text, "{") { // the fields stand one above the other
			text = strings.TrimSuffix(text[1:], "}")
		}
		_, output, ok = strings.Cut(text, "|")
		return strings.TrimSpace(recordEscape.ReplaceAllString(output, "$1")), ok
	}
	i := strings.IndexAny(text, "|/")
	return strings.TrimSpace(text[i+1:]), i >= 0
}

func (d *drawing) readMoore(output string) (concepts.Domain, concepts.Concept, error) {
	m, err := d.acceptor()
	if err != nil {
		return nil, nil, err
	}
	m.Outputs = map[string]string{}
	for _, n := range d.states {
		said, ok := d.outputOf(n)
		if !ok {
			return nil, nil, fmt.Errorf(`state %.40q has no output: label it "name|output"`, n.name)
		}
		if err := source.CheckName(said); err != nil {
			return nil, nil, source.Errorf(n.label.line, "%w", err)
		}
		m.Outputs[n.name] = said
	}
	return m.WithOutputs(concepts.Moore, output)
}
