package course

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/challenge"
)

// A Source is a contest's file with those that it names. It is stored whole, so
// that a replica or a restored backup needs no file.
type Source struct {
	Name  string            `json:"name"`
	Text  []byte            `json:"text"`
	Files map[string][]byte `json:"files,omitempty"`
}

// Equal reports whether two sources have the same content.
func (s Source) Equal(t Source) bool {
	return bytes.Equal(s.Text, t.Text) && maps.EqualFunc(s.Files, t.Files, bytes.Equal)
}

func (s Source) file(name string) ([]byte, error) {
	if data, ok := s.Files[name]; ok {
		return data, nil
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

// Load is [Parse] for a file on disk. The files that it names are looked for
// beside it.
func Load(path string, adversaries adversary.Catalog) (*Course, error) {
	text, err := challenge.ReadFile(path)
	if err != nil {
		return nil, err
	}
	source := Source{Name: path, Text: text, Files: map[string][]byte{}}
	beside := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(filepath.Dir(path), name)
	}
	return parse(source, challenge.Env{
		Adversaries: adversaries,
		ReadFile: func(name string) (data []byte, err error) {
			source.Files[name], err = challenge.ReadFile(beside(name))
			return source.Files[name], err
		},
		ReadWithin: func(folder, name string) (data []byte, err error) {
			source.Files[folder+name], err = challenge.ReadWithin(beside(folder), name)
			return source.Files[folder+name], err
		},
	}, false)
}
