package recap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/whole"
)

// briefWork bounds the time spent on what is only shown, is unproved, or follows an interrupt.
const briefWork = 5 * time.Second

// Files are the values of --out, --partial, --replay and --terms-up-to. Each may be zero.
type Files struct {
	Out, Partial, Replay string
	UpTo                 int
}

// Check says why the files could not be written, before a lesson is paid for.
func (f Files) Check(domain concepts.Domain, inputs []string) error {
	_, boolean := domain.(concepts.Assignments)
	switch {
	case f.UpTo < 0 || f.UpTo > 0 && (f.Out == "" || !boolean):
		return errors.New("--terms-up-to needs a number above 0, a Boolean target and --out FILE")
	case f.Out != "" && f.Partial != "" && whole.Same(f.Out, f.Partial):
		return errors.New("--partial needs a file of its own, so that it never replaces a proved result")
	case f.Replay != "" && !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(f.Replay))):
		return errors.New("--replay needs a file whose name ends in .html") // which keeps it apart from every result and target
	}
	for _, file := range []struct{ flag, path string }{{"--out", f.Out}, {"--partial", f.Partial}, {"--replay", f.Replay}} {
		if file.path == "" {
			continue
		}
		err := whole.Check(file.path, inputs...)
		if err == nil && file.flag != "--replay" {
			err = format.Writable(file.path, domain)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.flag, err)
		}
	}
	return nil
}

// Keep writes the result, or else the last hypothesis, and returns what the report says
// of it. It fails if there is no result. A brief report shows no machine that it need not.
func (f Files) Keep(ctx context.Context, r play.Report, brief bool) ([]play.Field, error) {
	if r.Succeeded() {
		return f.keepResult(ctx, r, brief)
	}
	fields, err := f.keepPartial(ctx, r)
	return fields, errors.Join(fmt.Errorf("not solved: %s", client.Explain(r.Failure)), err)
}

// keepResult writes --out, and returns what the report says of the result.
func (f Files) keepResult(ctx context.Context, r play.Report, brief bool) ([]play.Field, error) {
	const elsewhere = "--out FILE writes the whole"
	_, boolean := r.Rules.Domain.(concepts.Assignments)
	switch {
	case r.Hypothesis == nil && f.Out != "":
		return nil, fmt.Errorf("%s was not written: the lesson was solved in an earlier run, which this one did not repeat", f.Out)
	case r.Hypothesis == nil, f.Out == "" && brief && !boolean && r.Rules.Membership != concepts.LMQ:
		return nil, nil
	case f.Out == "":
		if _, ok := r.Hypothesis.(*concepts.Diagram); !ok { // the work on one has its own limit
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, briefWork)
			defer cancel()
		}
		result, _ := r.Result(ctx) // if it is not plain, it is still right
		return result.Fields(elsewhere), nil
	}
	result, err := r.Result(ctx)
	var where string
	if err == nil {
		where, err = f.writeResult(result)
	}
	if err != nil {
		return result.Fields(elsewhere), fmt.Errorf("solved, but %s was not written: %s", f.Out, client.Explain(err))
	}
	return result.Fields(where), nil
}

// writeResult writes --out, and says what is there.
func (f Files) writeResult(result play.Result) (string, error) {
	if f.UpTo == 0 {
		err := writeConcept(f.Out, result.Rules.Domain, result.Concept, result.Notes())
		if errors.Is(err, plain.ErrTooLarge) && result.Terms != nil {
			err = fmt.Errorf("%w, or keep the smallest with --terms-up-to", err)
		}
		return "the whole is in " + f.Out, err
	}
	if result.Terms == nil {
		return "", errors.New("--terms-up-to needs a monotone result")
	}
	short, err := result.Terms.UpTo(f.UpTo)
	if err != nil {
		return "", err
	}
	part := show.Sprintf("%d of %s minimal terms, those with at most %s", short.Len(), show.Number(result.Terms.Count()), show.Count(f.UpTo, "variable"))
	return f.Out + " has " + part, writeConcept(f.Out, result.Rules.Domain, short, append(result.Notes(), "Only "+part+"."))
}

// keepPartial writes the last hypothesis to --partial, even after an interrupt.
func (f Files) keepPartial(ctx context.Context, r play.Report) ([]play.Field, error) {
	if f.Partial == "" {
		return nil, nil
	}
	if r.Latest == nil {
		return []play.Field{{Label: "partial", Text: "not written: the learner proposed no hypothesis"}}, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), briefWork)
	defer cancel()
	h, domain := r.Latest, r.Rules.Domain
	if domain.Admit(h) == nil { // else writing it says what is wrong
		if simpler, err := plain.Form(ctx, domain, h); err == nil {
			h = simpler
		}
	}
	notes := []string{"UNPROVED: this is the last hypothesis of a lesson that was not solved, and may be wrong anywhere."}
	if err := writeConcept(f.Partial, domain, h, notes); err != nil {
		return nil, fmt.Errorf("--partial: %w", err)
	}
	return []play.Field{{Label: "partial", Text: "the last hypothesis, UNPROVED, is in " + f.Partial, JSON: map[string]any{"partial": f.Partial}}}, nil
}

func writeConcept(path string, domain concepts.Domain, c concepts.Concept, notes []string) error {
	var data bytes.Buffer
	if err := format.Write(&data, path, domain, c); err != nil {
		return err
	}
	return whole.WriteFile(path, format.Annotate(path, data.Bytes(), notes), 0o666)
}
