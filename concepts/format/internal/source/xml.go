package source

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// An Element is a node of an XML document that knows its line.
type Element struct {
	Tag      string
	File     string // empty unless another file includes this one
	Line     int
	Children []*Element

	text       []byte
	attributes []xml.Attr
}

// Place says where e starts.
func (e *Element) Place() string {
	if e.File == "" {
		return fmt.Sprintf("line %d", e.Line)
	}
	return fmt.Sprintf("line %d of %s", e.Line, e.File)
}

// Errorf returns an error about e.
func (e *Element) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", e.Place(), fmt.Errorf(format, args...))
}

// Text returns the characters directly within e.
func (e *Element) Text() string { return string(e.text) }

// Attribute returns the value of an attribute, or "".
func (e *Element) Attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// Child returns the first child with the tag, or else an empty element on line 0.
func (e *Element) Child(tag string) *Element {
	for _, child := range e.Children {
		if child.Tag == tag {
			return child
		}
	}
	return &Element{}
}

// XML parses a document and returns its root. Entities that the document defines
// are not expanded, and nothing that it refers to is opened.
func XML(text string) (*Element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.EqualFold(label, "utf-16") { // decoded with its byte-order mark
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	document := &Element{}
	for open, elements := []*Element{document}, 0; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, Errorf(syntax.Line, "the XML is malformed: %.200s", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, Errorf(line, "%w", err)
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			elements++
			if elements > MaxSize || len(open) > MaxNesting {
				return nil, Errorf(line, "there are more than %d elements, or more than %d within each other", MaxSize, MaxNesting)
			}
			e := &Element{Tag: token.Name.Local, Line: line, attributes: token.Attr}
			parent.Children, open = append(parent.Children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
	switch len(document.Children) {
	case 0:
		return nil, errors.New("there is no XML element")
	case 1:
		return document.Children[0], nil
	}
	return nil, Errorf(document.Children[1].Line, "a second XML document starts here")
}
