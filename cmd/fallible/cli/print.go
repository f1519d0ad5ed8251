package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
)

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// printField prints one labelled line of a report.
func printField(w io.Writer, label, format string, args ...any) {
	play.Print(w, play.Field{Label: label, Text: show.Sprintf(format, args...)})
}

func printAnswers(w io.Writer, domain concepts.Domain, points []concepts.Point, answers []concepts.Answer, traces []concepts.Trace) {
	for i, reply := range concepts.FormatReplies(domain, answers, traces) {
		fmt.Fprintf(w, "? %s -> %v\n", domain.Format(points[i]), reply)
	}
}
