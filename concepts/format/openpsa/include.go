package openpsa

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts/format/internal/source"
)

// maxIncludes bounds the files that a model reads, and so ends a cycle of them.
const maxIncludes = 1000

// An includer makes one document of a model's files. They must lie within the
// first one's folder, so that someone else's model cannot read what it likes.
type includer struct {
	open         func(name string) (string, error)
	files, bytes int
	models       map[string]bool // the files that the model's root has taken in
}

// expand replaces each <include> below e, an element of the named file.
func (in *includer) expand(e *source.Element, file string, depth int) error {
	e.File = file
	if depth > source.MaxNesting {
		return e.Errorf("there are more than %d elements within each other", source.MaxNesting)
	}
	var children []*source.Element
	for _, child := range e.Children {
		if err := in.expand(child, file, depth+1); err != nil {
			return err
		}
		if child.Tag != "include" {
			children = append(children, child)
			continue
		}
		content, err := in.include(child, depth)
		if err != nil {
			return err
		}
		children = append(children, content...)
	}
	e.Children = children
	return nil
}

// include returns what an <include file>, or SCRAM's <xi:include href>, stands for.
func (in *includer) include(e *source.Element, depth int) ([]*source.Element, error) {
	written := strings.ReplaceAll(cmp.Or(e.Attribute("file"), e.Attribute("href")), `\`, "/")
	name := path.Join(path.Dir(e.File), written)
	in.files++
	switch {
	case written == "":
		return nil, e.Errorf("<include> names no file")
	case path.IsAbs(written) || strings.Contains(written, ":") || !fs.ValidPath(name):
		return nil, e.Errorf("%.80q is not within the model's folder: move it there", written)
	case !slices.Contains([]string{"", "xpointer(/opsa-mef/*)"}, e.Attribute("xpointer")):
		return nil, e.Errorf("only a whole file can be included: remove the xpointer")
	case in.files > maxIncludes:
		return nil, e.Errorf("files are included more than %d times: does %s include itself?", maxIncludes, name)
	case depth == 0 && in.models[name]: // two parts of the model both need it
		return nil, nil
	}
	in.models[name] = in.models[name] || depth == 0
	text, err := in.open(name)
	if err != nil {
		return nil, e.Errorf("including %s: %w", name, err)
	}
	in.bytes += len(text)
	if in.bytes > source.MaxBytes {
		return nil, e.Errorf("with %s the model is larger than %d MiB", name, source.MaxBytes>>20)
	}
	root, err := source.XML(text)
	if err != nil {
		return nil, e.Errorf("including %s: %w", name, err)
	}
	if !isModel(root) { // a fragment, such as one fault tree
		root = &source.Element{Children: []*source.Element{root}}
	}
	err = in.expand(root, name, depth)
	return root.Children, err
}
