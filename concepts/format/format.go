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
	"github.com/fallible/fallible/concepts/dd"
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

// A Function is what a file holds, or one of its outputs.
type Function = source.Function

// Options say how to read a file.
type Options struct {
	// Output picks one of several functions, by name or by index from 0. For a
	// Mealy machine it names a word's last output.
	Output string
	// Include returns a file that this one includes. The name has slashes, and
	// is relative to this one's folder, from which it does not climb.
	Include func(name string) ([]byte, error)
}

type reader func(text string, o Options) (Function, error)

var readers = map[string]reader{
	".aag":    withOutputs(aiger.Read),
	".aig":    withOutputs(aiger.Read),
	".cnf":    single(dimacs.Read),
	".dimacs": single(dimacs.Read),
	".dot":    single(dot.Read),
	".gv":     single(dot.Read),
	".jff":    single(jflap.Read),
	".opsa":   readFaultTree,
	".pla":    withOutputs(pla.Read),
	".txt":    single(readFormula),
	".xml":    readFaultTree,
}

func withOutputs(read func(text, output string) (Function, error)) reader {
	return func(text string, o Options) (Function, error) { return read(text, o.Output) }
}

// single is for a format that takes an output by its name, if at all.
func single(read func(text, output string) (concepts.Domain, concepts.Concept, error)) reader {
	return func(text string, o Options) (Function, error) {
		d, c, err := read(text, o.Output)
		return Function{Domain: d, Concept: c, Output: o.Output}, err
	}
}

func readFaultTree(text string, o Options) (Function, error) {
	return openpsa.Read(text, o.Output, func(name string) (string, error) {
		if o.Include == nil {
			return "", errors.New("this file must stand alone")
		}
		data, err := o.Include(name)
		if err != nil {
			return "", err
		}
		return decode(data)
	})
}

func extension(fileName string) string { return strings.ToLower(path.Ext(fileName)) }

// Known reports whether [Read] knows the extension of the file's name.
func Known(fileName string) bool { return readers[extension(fileName)] != nil }

// Read is [Options.Read] for a file that stands alone.
func Read(fileName string, data []byte, output string) (concepts.Domain, concepts.Concept, error) {
	f, err := Options{Output: output}.Read(fileName, data)
	if err != nil {
		return nil, nil, err
	}
	return f.Domain, f.Concept, nil
}

// Read returns the function in a file. Errors name the file, and the line where
// there is one.
func (o Options) Read(fileName string, data []byte) (f Function, err error) {
	defer blame(fileName, &err)
	if !Known(fileName) {
		return f, fmt.Errorf("the name must end in one of %s", strings.Join(slices.Sorted(maps.Keys(readers)), " "))
	}
	text, err := decode(data)
	if err != nil {
		return f, err
	}
	if strings.TrimSpace(text) == "" {
		return f, errors.New("the file is empty")
	}
	return readers[extension(fileName)](text, o)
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
	var extensions []string
	switch domain.(type) {
	case concepts.Assignments:
		extensions = []string{".txt", ".pla", ".aig", ".dot", ".gv"}
	case concepts.Words:
		extensions = []string{".dot", ".gv"}
	case concepts.Addresses:
		extensions = []string{".txt"}
	}
	if !slices.Contains(extensions, extension(fileName)) {
		return fmt.Errorf("%s: the name must end in %s for a function of %v", fileName, strings.Join(extensions, " or "), domain)
	}
	return nil
}

// Write writes c as it is, except that a PLA takes [plain.Cover] of all but a
// DNF, a drawing of a function of assignments is its reduced diagram, and the other
// formats take a diagram's [dd.Circuit]. If c cannot be written in the format, nothing is.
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
		data = aiger.Encode(d, gates(c))
	case ".dot", ".gv":
		if !boolean {
			data = dot.Encode(domain.(concepts.Words), c)
		} else if data, err = dot.Draw(context.Background(), d, c); err != nil {
			return fmt.Errorf("%w; write it as .aig or .txt instead", err)
		}
	default:
		if boolean {
			data = []byte(formula.Document(d, gates(c)))
		} else {
			data = []byte(Line(domain, c) + "\n")
		}
	}
	_, err = w.Write(data)
	return err
}

func gates(c concepts.Concept) concepts.Concept {
	if d, ok := c.(*concepts.Diagram); ok {
		return dd.Circuit(context.Background(), d)
	}
	return c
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
