package dot

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/machine"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// isMealy reports whether there are transitions, and each has an output.
func (d *drawing) isMealy() bool {
	return len(d.transitions) > 0 && !slices.ContainsFunc(d.transitions, func(e edge) bool { return !paired(e.label) })
}

func paired(label token) bool {
	return strings.Index(shown(label), "/") > 0 || label.kind == markup && lineBreak.MatchString(label.text)
}

// A pair is some inputs, and the output that each of them gives.
type pair struct {
	inputs []string
	output string
}

func (d *drawing) readMealy(output string) (concepts.Domain, concepts.Concept, error) {
	m, err := d.mealy(output == "")
	if err != nil {
		return nil, nil, err
	}
	return m.WithOutputs(concepts.Mealy, output)
}

// literalMealy reads each label as "in/out" or, in HTML, as <in<br/>out>.
func (d *drawing) literalMealy() (*machine.Machine, error) {
	m := d.machine()
	for _, e := range d.transitions {
		input, output, ok := halves(e.label, "/")
		if !ok {
			return nil, source.Errorf(e.line, "the label %v is not input/output", e.label)
		}
		if err := m.Add(e.reading(input, output)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// halves cuts a label, as it stands, at its first separator or HTML line break.
func halves(label token, separator string) (first, second string, ok bool) {
	if parts := lineBreak.Split(label.text, 2); label.kind == markup && len(parts) == 2 {
		return unmark(parts[0]), unmark(parts[1]), true
	}
	return strings.Cut(verbatim(label), separator)
}

// A notation is the way in which one drawing writes inputs and outputs.
type notation struct {
	slash  string
	inputs alphabet
}

// notation parts input from output at " / " if every pair has that, as LearnLib's
// do. Then either may hold slashes, as in "GET /index / text/html".
func (d *drawing) notation() notation {
	n := notation{" / ", alphabet{}}
	labels := map[string]bool{}
	for _, e := range d.transitions {
		labels[shown(e.label)] = true
	}
	for label := range labels {
		items, _ := split(label, ",;\n")
		for _, item := range items {
			if _, _, ok := n.cut(item); !ok && strings.Contains(item, "/") {
				n.slash = "/"
			}
		}
	}
	for label := range labels {
		input, _, _ := n.cut(label)
		n.inputs[input] = true
	}
	return n
}

func (n notation) cut(text string) (input, output string, ok bool) {
	input, output, ok = strings.Cut(strings.TrimSpace(text)+" ", n.slash) // the output may be empty
	return strings.TrimSpace(input), strings.TrimSpace(output), ok
}

// mealy reads each label as inputs and their outputs. A whole machine must have an edge
// for each input, which exposes any shorthand. Otherwise inputs are doubted as letters are.
func (d *drawing) mealy(whole bool) (*machine.Machine, error) {
	if d.literal() {
		return d.literalMealy()
	}
	n, read := d.notation(), map[token][]pair{} // most labels come many times
	m, meaning := d.machine(), newMeaning(n.inputs)
	for _, e := range d.transitions {
		label := token{kind: e.label.kind, text: e.label.text}
		if read[label] == nil {
			pairs, ok := n.pairs(label)
			if !ok {
				return nil, source.Errorf(e.line, "the label %v could be one input/output or several: draw an edge for each", e.label)
			}
			read[label] = pairs
		}
		for _, p := range read[label] {
			for _, input := range p.inputs {
				if negation.MatchString(input) && !meaning.channels || strings.Contains(input, " & ") {
					return nil, source.Errorf(e.line, "%.40q looks like a condition: draw an edge for each input", input)
				}
				if !whole && meaning.doubt(input) != "" {
					return nil, source.Errorf(e.line, "%.40q %s: draw an edge for each input", input, meaning.doubt(input))
				}
				if machine.MeansEmpty(input) {
					input = ""
				}
				if err := m.Add(e.reading(input, p.output)); err != nil {
					return nil, err
				}
			}
		}
	}
	return m, nil
}

// nextPair matches the "b/" in "a/0 b/1" or "a/0|b/1".
var nextPair = regexp.MustCompile(`[\s|]\S/`)

// pairs reads "in/out", several of those on lines of their own or between commas,
// "in1, in2/out", or <in1 | in2<br/>out> as LearnLib draws it. The output of a
// lone pair may hold more slashes.
func (n notation) pairs(label token) (pairs []pair, ok bool) {
	text := shown(label)
	if first, second, _ := strings.Cut(text, "\n"); label.kind == markup && lineBreak.MatchString(label.text) && !strings.Contains(first, "/") {
		inputs, _ := split(first, "|")
		return []pair{{inputs, strings.TrimSpace(second)}}, !strings.Contains(second, "\n")
	}
	for line := range strings.Lines(text) {
		pieces, ok := n.pieces(strings.TrimSuffix(strings.TrimSpace(line), ","))
		if !ok {
			return nil, false
		}
		for _, piece := range pieces {
			input, output, slash := n.cut(piece)
			inputs, ok := commaList(input)
			if alternatives, _ := split(input, "|"); n.inputs.covers(alternatives) {
				inputs = alternatives
			}
			if !slash || !ok || nextPair.MatchString(output) {
				return nil, false
			}
			pairs = append(pairs, pair{inputs, output})
		}
	}
	return pairs, true
}

// pieces cuts "a/0, b/1" in two, but not "a/x, y", whose output has a comma.
func (n notation) pieces(line string) (pieces []string, ok bool) {
	items, _ := split(line, ",;")
	var inputs []string
	for _, item := range items {
		if input, _, slash := n.cut(item); slash {
			inputs = append(inputs, input)
		}
	}
	if len(inputs) < 2 {
		return []string{line}, true
	}
	return items, len(inputs) == len(items) && n.inputs.covers(inputs)
}
