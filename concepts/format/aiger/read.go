// Package aiger reads combinational circuits in AIGER, ASCII or binary and up to
// version 1.9, and writes them in binary.
package aiger

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// Binary reports whether data is in the binary format, and so is not text.
func Binary(data []byte) bool { return strings.HasPrefix(string(data[:min(len(data), 4)]), "aig ") }

// Read returns one output as a [*concepts.Circuit] over all the inputs. Bad-state
// properties count as further outputs.
func Read(data, output string) (f source.Function, err error) {
	r := reader{rest: data, graph: graph{nodes: map[int]*node{0: {built: true}}}}
	for _, section := range []func() error{r.header, r.inputs, r.outputs, r.gates, r.symbols} {
		if err := section(); err != nil {
			return f, source.Errorf(r.line, "%w", err)
		}
	}
	wires, err := r.build()
	if err != nil {
		return f, err
	}
	k, err := source.Output(output, len(wires), r.outputNames...)
	if err != nil {
		return f, err
	}
	return source.Function{Domain: source.Variables(r.inputNames), Concept: r.Circuit(wires[k]), Output: source.Chosen(k, len(wires), r.outputNames...)}, nil
}

// A reader allocates as it finds things, not as the header announces them.
type reader struct {
	rest   string
	line   int
	binary bool

	m, i, o, a, b           int // the header's fields
	inputNames, outputNames []string
	graph
}

// next returns the next line that is not blank, or "" at the end.
func (r *reader) next() (line string) {
	for strings.TrimSpace(line) == "" {
		if r.rest == "" {
			return ""
		}
		line, r.rest, _ = strings.Cut(r.rest, "\n")
		r.line++
	}
	return line
}

func (r *reader) header() (err error) {
	words := strings.Fields(r.next())
	if len(words) < 6 || len(words) > 10 || words[0] != "aag" && words[0] != "aig" {
		return errors.New(`want the header "aag M I L O A" or "aig M I L O A"`)
	}
	var n [9]int
	for k, word := range words[1:] {
		if n[k], err = source.Number("the header's "+"MILOABCJF"[k:k+1], word, 0, math.MaxInt32/2); err != nil {
			return err
		}
	}
	r.binary, r.m, r.i, r.o, r.a, r.b = words[0] == "aig", n[0], n[1], n[3], n[4], n[5]
	switch {
	case n[2] > 0:
		return fmt.Errorf("the circuit has latches (L is %d), so its outputs are no function of its inputs", n[2])
	case n[6]+n[7]+n[8] > 0:
		return errors.New("constraints, justice and fairness properties are not supported")
	case r.i == 0 || r.i > concepts.MaxVariables:
		return fmt.Errorf("there are %d inputs, want 1 to %d", r.i, concepts.MaxVariables)
	case r.o+r.b == 0:
		return errors.New("there is no output")
	case r.a+r.o+r.b > source.MaxSize:
		return fmt.Errorf("there are more than %d gates and outputs", source.MaxSize)
	case r.m < r.i+r.a:
		return fmt.Errorf("the header's M is %d, which is less than I+L+A", r.m)
	}
	return nil
}

// literals reads a line of so many literals.
func (r *reader) literals(what string, count int) (literals [3]int, err error) {
	line := r.next()
	words := strings.Fields(line)
	if line == "" {
		return literals, fmt.Errorf("the file ends, but the header announces another %s", what)
	} else if len(words) != count {
		return literals, fmt.Errorf("found %.40q, but the header announces another %s", line, what)
	}
	for k := 0; k < count && err == nil; k++ {
		literals[k], err = source.Number("a literal", words[k], 0, 2*r.m+1)
	}
	return literals, err
}

func (r *reader) inputs() (err error) {
	for v := range r.i {
		l := [3]int{2 * (v + 1)}
		if !r.binary {
			if l, err = r.literals("input", 1); err != nil {
				return err
			}
		}
		if err := r.define(l[0], &node{line: r.line, built: true, wire: r.Var(v)}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) outputs() error {
	for range r.o + r.b {
		l, err := r.literals("output", 1)
		if err != nil {
			return err
		}
		r.roots = append(r.roots, &node{line: r.line, operands: [2]int{l[0], l[0]}})
	}
	return nil
}

func (r *reader) gates() (err error) {
	for k := range r.a {
		var l [3]int
		if r.binary {
			l, err = r.deltas(k)
		} else {
			l, err = r.literals("AND gate", 3)
		}
		if err != nil {
			return err
		}
		n := &node{line: r.line, operands: [2]int{l[1], l[2]}}
		if err := r.define(l[0], n); err != nil {
			return err
		}
		r.ands = append(r.ands, n)
	}
	return nil
}

// deltas reads the k-th binary gate: each literal as its distance below the last.
func (r *reader) deltas(k int) ([3]int, error) {
	l := [3]int{2 * (r.i + k + 1)}
	bytes := strings.NewReader(r.rest)
	for j := range 2 {
		delta, err := binary.ReadUvarint(bytes)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return l, fmt.Errorf("the file ends after %d of its %d binary gates", k, r.a)
		} else if err != nil || delta > uint64(l[j]) {
			return l, fmt.Errorf("binary gate %d reads a literal below 0", k+1)
		}
		l[j+1] = l[j] - int(delta)
	}
	r.rest = r.rest[len(r.rest)-bytes.Len():]
	return l, nil
}

func (r *reader) symbols() error {
	r.inputNames, r.outputNames = make([]string, r.i), make([]string, r.o+r.b)
	tables := map[byte][]string{'i': r.inputNames, 'o': r.outputNames[:r.o], 'b': r.outputNames[r.o:]}
	escaped := strings.HasSuffix(r.rest, escapedComment)
	for {
		line := strings.Trim(r.next(), " \t\r")
		if line == "" || line[0] == 'c' { // the rest is comment
			return nil
		}
		gap := strings.IndexAny(line+" ", " \t")
		names := tables[line[0]]
		if len(names) == 0 {
			return fmt.Errorf("found %.40q after all that the header announces, want a symbol or c", line)
		}
		k, err := source.Number("the symbol's position", line[1:gap], 0, len(names)-1)
		if err != nil {
			return err
		} else if names[k] != "" {
			return fmt.Errorf("%s is named twice", line[:gap])
		}
		if names[k], err = source.Name(strings.TrimLeft(line[gap:], " \t"), escaped); err != nil {
			return err
		}
	}
}
