package cli

import (
	"encoding/json"
	"io"

	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/whole"
)

// readFile reads one of the command's inputs, which no output may then replace.
func (a *app) readFile(name string) ([]byte, error) {
	a.inputs = append(a.inputs, name)
	return challenge.ReadFile(name)
}

// checkOutput says why a file cannot be written. Ask once the inputs are read.
func (a *app) checkOutput(path string) error { return whole.Check(path, a.inputs...) }

// A checkedWriter remembers its first failure, so that no command has to check
// each line that it prints.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(data []byte) (int, error) {
	n, err := c.w.Write(data)
	if err != nil && c.err == nil {
		c.err = err
	}
	return n, err
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
