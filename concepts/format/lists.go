package format

import (
	"errors"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
	"github.com/fallible/fallible/concepts/formula"
)

// ReadPoints returns the distinct points in a file, in order. White space parts
// them, and a # that starts no point starts a comment.
func ReadPoints(domain concepts.Domain, fileName string, data []byte) (points []concepts.Point, err error) {
	defer blame(fileName, &err)
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	seen := map[concepts.Point]bool{}
	for number, line := range source.Lines(text) {
		for word := range strings.FieldsSeq(line) {
			p, err := domain.Parse(word)
			if err != nil && word[0] == '#' {
				break
			} else if err != nil {
				return nil, source.Errorf(number, "the point %.40q: %w", word, err)
			} else if !seen[p] {
				points, seen[p] = append(points, p), true
			}
		}
	}
	if len(points) == 0 {
		return nil, errors.New("the file lists no point")
	}
	return points, nil
}

// ReadTerms returns the rows of a PLA or, from a file with any other name, the
// terms on its lines. A line may hold several, parted by |.
func ReadTerms(d concepts.Assignments, fileName string, data []byte) (terms []concepts.Term, err error) {
	if extension(fileName) == ".pla" {
		return readRows(d, fileName, data)
	}
	defer blame(fileName, &err)
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	for number, line := range source.Lines(text) {
		if line[0] == '#' {
			continue
		}
		c, err := formula.ParseIn(d, strings.TrimSuffix(line, "|"))
		if err != nil {
			return nil, source.Errorf(number, "%w", err)
		}
		f, ok := c.(*concepts.DNF)
		if !ok || f.Len() == 0 {
			return nil, source.Errorf(number, "found %.40q, want a term that can be true, such as x1&!x2", line)
		}
		terms = slices.AppendSeq(terms, f.Terms())
	}
	return terms, nil
}

func readRows(d concepts.Assignments, fileName string, data []byte) (_ []concepts.Term, err error) {
	from, c, err := Read(fileName, data, "")
	if err != nil {
		return nil, err
	}
	defer blame(fileName, &err)
	if c, err = Align(from, c, d); err != nil {
		return nil, err
	}
	f, ok := c.(*concepts.DNF)
	if !ok {
		return nil, errors.New("the table lists no ON-set")
	}
	return slices.Collect(f.Terms()), nil
}
