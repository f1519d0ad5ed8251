package command

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

// How much of a run's output a report shows: the end, with the exit status.
const shownLines, shownWidth = 4, 100

// Fields returns a report's fields for the causes, each with a line that reproduces
// it and the output of a run that showed it. Output that is too long to show goes
// into a temporary folder, unless the report is JSON, which has it all.
func (s *Search) Fields(c *play.Causes, json bool) ([]play.Field, error) {
	var shown []teacher.Run
	err := s.record(func(r teacher.Run) {
		if r.Printed != "" {
			shown = append(shown, r)
		}
	})
	slices.SortStableFunc(shown, func(a, b teacher.Run) int { return len(a.Point.Ones()) - len(b.Point.Ones()) })
	var logs logFolder
	lines, outputs := []string{}, []string{}
	fields := c.Fields(func(t concepts.Term, conflict bool) []string {
		line, printed := s.Command.Line(t.Force(c.Domain.Fill(false))), ""
		showsIt := func(r teacher.Run) bool { return t.Eval(r.Point) && (r.Outputs[0] == concepts.Unanswered) == conflict }
		if i := slices.IndexFunc(shown, showsIt); i >= 0 {
			printed = shown[i].Printed
		}
		if !conflict {
			lines, outputs = append(lines, line), append(outputs, printed)
		}
		excerpt, whole := excerpt(printed)
		if !whole && !json {
			excerpt = append(excerpt, "more of the output is in "+logs.write(printed))
		}
		return append([]string{"$ " + line}, excerpt...)
	})
	return append(fields, play.Field{JSON: map[string]any{"reproduce": lines, "outputs": outputs}}), errors.Join(err, logs.err)
}

// excerpt returns the last lines of some output, made safe for a terminal, and
// whether they are all of it.
func excerpt(printed string) (lines []string, whole bool) {
	all := slices.DeleteFunc(slices.Collect(strings.Lines(printed)), func(line string) bool { return strings.TrimSpace(line) == "" })
	whole = len(all) <= shownLines
	for _, line := range all[max(0, len(all)-shownLines):] {
		line = strings.Map(func(r rune) rune {
			if !unicode.IsPrint(r) {
				return ' '
			}
			return r
		}, strings.TrimRight(line, "\r\n"))
		short := show.Shorten(line, shownWidth)
		lines, whole = append(lines, short), whole && short == line
	}
	return lines, whole
}

// A logFolder is a temporary folder that is made for its first file.
type logFolder struct {
	path  string
	files int
	err   error
}

func (f *logFolder) write(text string) (path string) {
	if f.path == "" && f.err == nil {
		f.path, f.err = os.MkdirTemp("", "fallible-output-")
	}
	f.files++
	path = filepath.Join(f.path, strconv.Itoa(f.files)+".log")
	if f.err == nil {
		f.err = os.WriteFile(path, []byte(text), 0o600)
	}
	return path
}
