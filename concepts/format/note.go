package format

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts/format/internal/source"
)

// Annotate returns what [Write] wrote for a file of that name, with the notes as
// comments. They come first where the format allows, and change no meaning.
func Annotate(fileName string, data []byte, notes []string) []byte {
	if len(notes) == 0 {
		return data
	}
	comments := func(mark string) (text []byte) {
		for line := range strings.SplitSeq(newlines.Replace(strings.Join(notes, "\n")), "\n") {
			text = append(text, mark+line+"\n"...)
		}
		return text
	}
	switch extension(fileName) {
	case ".aig": // its comments are all that follows a line "c"
		last := []byte("c\n" + source.Escaped + "\n") // which must stay at the end
		if rest, escaped := bytes.CutSuffix(data, last); escaped {
			return slices.Concat(rest, []byte("c\n"), comments(""), last)
		}
		return slices.Concat(data, []byte("c\n"), comments(""))
	case ".dot", ".gv":
		return slices.Concat(comments("// "), data)
	}
	first := []byte("# " + source.Escaped + "\n") // which must stay the first line
	if rest, escaped := bytes.CutPrefix(data, first); escaped {
		return slices.Concat(first, comments("# "), rest)
	}
	return slices.Concat(comments("# "), data)
}
