package challenge

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/fallible/fallible/concepts/format"
)

// ReadFile reads no more of a file than it takes to refuse one that is too large.
func ReadFile(name string) ([]byte, error) { return readBounded(os.Open(name)) }

// ReadWithin is [ReadFile] for a name within a folder, which not even a symbolic
// link may leave.
func ReadWithin(folder, name string) ([]byte, error) {
	return readBounded(os.OpenInRoot(cmp.Or(folder, "."), name))
}

func readBounded(f *os.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, format.MaxBytes+1))
}

// Folder returns a file's name up to and with its last separator. It is the same
// on every system, since a contest stores the files that it includes under it.
func Folder(name string) string { return name[:strings.LastIndexAny(name, `/\`)+1] }

// Files returns the names of the target's files, if it has any.
func (r *Recipe) Files() []string {
	if !isFile(r.Target) {
		return nil
	}
	files := []string{r.Target}
	for _, name := range r.Included {
		files = append(files, Folder(r.Target)+name)
	}
	return files
}

func (env Env) withReaders() Env {
	switch read := env.ReadFile; {
	case read == nil:
		env.ReadFile = ReadFile
		if env.ReadWithin == nil {
			env.ReadWithin = ReadWithin
		}
	case env.ReadWithin == nil:
		env.ReadWithin = func(folder, name string) ([]byte, error) { return read(folder + name) }
	}
	return env
}

// read returns the function in a file, and the names of those that it includes.
func (env Env) read(name, output string) (f format.Function, included []string, err error) {
	data, err := env.ReadFile(name)
	if err != nil {
		return f, nil, err
	}
	include := func(part string) ([]byte, error) {
		included = append(included, part)
		return env.ReadWithin(Folder(name), part)
	}
	f, err = format.Options{Output: output, Include: include}.Read(name, data)
	return f, included, err
}
