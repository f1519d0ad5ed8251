// Package dimacs reads DIMACS CNF files.
package dimacs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/internal/source"
)

// Read returns the formula as a [*concepts.CNF] over x1…xn. The header's count of
// clauses must be right: only that tells a whole file from part of one, and an
// empty clause from a stray 0.
func Read(text, output string) (concepts.Domain, concepts.Concept, error) {
	var r reader
	last := 1
	for number, line := range source.Lines(text) {
		if line[0] == '%' { // SATLIB's files end so
			break
		}
		if err := r.read(line); err != nil {
			return nil, nil, source.Errorf(number, "%w", err)
		}
		last = number
	}
	if err := r.finish(); err != nil {
		return nil, nil, source.Errorf(last, "%w", err)
	}
	_, err := source.Output(output, 1)
	return concepts.Variables(r.variables), concepts.Excluding(r.excluded.DNF()), err
}

type reader struct {
	variables, promised, clauses int
	open                         []concepts.Literal // the negation of the clause being read
	excluded                     source.Terms
}

var errNoHeader = errors.New(`want the header "p cnf VARIABLES CLAUSES" first`)

func (r *reader) read(line string) error {
	if line[0] == 'c' {
		return nil
	}
	if r.variables == 0 {
		return r.header(strings.Fields(line))
	}
	for word := range strings.FieldsSeq(line) {
		k, err := source.Number("a literal", word, -r.variables, r.variables)
		if k != 0 {
			r.open = append(r.open, concepts.Lit(max(k, -k)-1, k < 0))
		} else if err == nil {
			err = r.endClause()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) header(words []string) (err error) {
	if len(words) != 4 || words[0] != "p" || words[1] != "cnf" {
		return errNoHeader
	}
	if r.variables, err = source.Number("the number of variables", words[2], 1, concepts.MaxVariables); err != nil {
		return err
	}
	r.promised, err = source.Number("the number of clauses", words[3], 0, source.MaxSize)
	return err
}

func (r *reader) endClause() error {
	r.clauses++
	if r.clauses > r.promised {
		return fmt.Errorf("clause %d ends here, but the header announces %d", r.clauses, r.promised)
	}
	literals := r.open
	r.open = r.open[:0]
	return r.excluded.Add(literals)
}

func (r *reader) finish() error {
	if r.variables == 0 {
		return errNoHeader
	}
	if len(r.open) > 0 { // the last 0 is optional
		if err := r.endClause(); err != nil {
			return err
		}
	}
	if r.clauses < r.promised {
		return fmt.Errorf("the file ends after %d clauses, but the header announces %d", r.clauses, r.promised)
	}
	return nil
}
