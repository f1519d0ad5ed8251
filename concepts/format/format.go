// Package format reads and writes targets and hypotheses, in the file format that
// a name's extension calls for. It opens no file itself.
package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format/aiger"
	"github.com/fallible/fallible/concepts/format/dimacs"
	"github.com/fallible/fallible/concepts/format/dot"
	"github.com/fallible/fallible/concepts/format/internal/source"
	"github.com/fallible/fallible/concepts/format/jflap"
	"github.com/fallible/fallible/concepts/format/openpsa"
	"github.com/fallible/fallible/concepts/format/pla"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/plain"
)

// MaxBytes bounds a file. A caller need not read more than one byte past it.
const MaxBytes = source.MaxBytes

var readers = map[string]func(text, output string) (concepts.Domain, concepts.Concept, error){
	".aag":    aiger.Read,
	".aig":    aiger.Read,
	".cnf":    dimacs.Read,
	".dimacs": dimacs.Read,
	".dot":    dot.Read,
	".gv":     dot.Read,
	".jff":    jflap.Read,
	".opsa":   openpsa.Read,
	".pla":    pla.Read,
	".txt":    readFormula,
	".xml":    openpsa.Read,
}

func extension(fileName string) string { return strings.ToLower(path.Ext(fileName)) }

// Known reports whether [Read] knows the extension of the file's name.
func Known(fileName string) bool { return readers[extension(fileName)] != nil }

// Read returns the function in a file. If there are several, output picks one by
// name or by index from 0; for a Mealy machine it names a word's last output.
// Errors name the file, and the line where there is one.
func Read(fileName string, data []byte, output string) (d concepts.Domain, c concepts.Concept, err error) {
	defer blame(fileName, &err)
	if !Known(fileName) {
		return nil, nil, fmt.Errorf("the name must end in one of %s", strings.Join(slices.Sorted(maps.Keys(readers)), " "))
	}
	text, err := decode(data)
	if err != nil {
		return nil, nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil, errors.New("the file is empty")
	}
	if d, c, err = readers[extension(fileName)](text, output); err != nil {
		return nil, nil, err
	}
	return d, c, nil
}

func blame(fileName string, err *error) {
	if *err != nil {
		*err = fmt.Errorf("%s: %w", fileName, *err)
	}
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode obeys a byte-order mark, and makes every line end in \n.
func decode(data []byte) (string, error) {
	if len(data) > MaxBytes {
		return "", fmt.Errorf("the file is larger than %d MiB", MaxBytes>>20)
	}
	if aiger.Binary(data) {
		return string(data), nil
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return newlines.Replace(string(data)), err
}

func readFormula(text, output string) (concepts.Domain, concepts.Concept, error) {
	if _, err := source.Output(output, 1); err != nil {
		return nil, nil, err
	}
	return formula.Parse(text)
}

// Writable says why [Write] cannot put concepts over the domain in a file of
// that name, if it cannot. Ask before the work of learning one.
func Writable(fileName string, domain concepts.Domain) error {
	extensions := []string{".txt"}
	switch domain.(type) {
	case concepts.Assignments:
		extensions = []string{".txt", ".pla", ".aig"}
	case concepts.Words:
		extensions = []string{".dot", ".gv"}
	}
	if !slices.Contains(extensions, extension(fileName)) {
		return fmt.Errorf("%s: the name must end in %s for a function of %v", fileName, strings.Join(extensions, " or "), domain)
	}
	return nil
}

// Write writes c as it is, except that a PLA takes [plain.Cover] of all but a
// DNF. If c cannot be written in the format, nothing is.
func Write(w io.Writer, fileName string, domain concepts.Domain, c concepts.Concept) (err error) {
	if err := Writable(fileName, domain); err != nil {
		return err
	}
	defer blame(fileName, &err)
	if err := domain.Admit(c); err != nil {
		return fmt.Errorf("the concept %w", err)
	}
	var data []byte
	switch d, boolean := domain.(concepts.Assignments); extension(fileName) {
	case ".pla":
		if data, err = encodePLA(d, c); err != nil {
			return fmt.Errorf("%w; write it as .aig or .txt instead", err)
		}
	case ".aig":
		data = aiger.Encode(d, c)
	case ".dot", ".gv":
		data = dot.Encode(domain.(concepts.Words), c)
	default:
		if boolean {
			data = []byte(formula.Document(d, c))
		} else {
			data = []byte(Line(domain, c) + "\n")
		}
	}
	_, err = w.Write(data)
	return err
}

func encodePLA(d concepts.Assignments, c concepts.Concept) (_ []byte, err error) {
	f, ok := c.(*concepts.DNF)
	if !ok {
		if f, err = plain.Cover(context.Background(), d, c); err != nil {
			return nil, err
		}
	}
	return pla.Encode(d, f)
}
