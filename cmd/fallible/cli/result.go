package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/internal/recap"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/plain"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/whole"
)

// glance bounds the time spent on making plain what is only shown, or is unproved.
const glance = 5 * time.Second

// checkFiles says why the result could not be written, before it is paid for.
func (f *learnerFlags) checkFiles(domain concepts.Domain) error {
	if _, boolean := domain.(concepts.Assignments); f.upTo < 0 || f.upTo > 0 && (f.out == "" || !boolean) {
		return errors.New("--terms-up-to needs a number above 0, a Boolean target and --out FILE")
	}
	if f.out != "" && f.partial != "" && whole.Same(f.out, f.partial) {
		return errors.New("--partial needs a file of its own, so that it never replaces a proved result")
	}
	for _, file := range []struct{ flag, path string }{{"--out", f.out}, {"--partial", f.partial}} {
		if file.path == "" {
			continue
		}
		if err := cmp.Or(f.app.checkOutput(file.path), format.Writable(file.path, domain)); err != nil {
			return fmt.Errorf("%s: %w", file.flag, err)
		}
	}
	return f.replay.check(f.app)
}

// conclude writes the result and the replay, and prints the report, which play may have
// returned along with the error that cut the lesson short. It fails if there is no result.
func (f *learnerFlags) conclude(ctx context.Context, c recap.Recap, cutShort error) error {
	r := c.Report
	if r.Lesson == "" {
		return cutShort
	}
	var fields []play.Field
	var err error
	if r.Succeeded() {
		fields, err = f.keepResult(ctx, r)
	} else {
		fields, err = f.keepPartial(ctx, r)
		err = errors.Join(fmt.Errorf("not solved: %s", explain(r.Failure)), err)
	}
	if causes := r.Causes(context.WithoutCancel(ctx)); causes != nil {
		listed, unlisted := f.subject.causes(causes, f.json)
		// They take the place of the result, which is the same in other words.
		fields = append(slices.DeleteFunc(fields, func(field play.Field) bool { return field.Label == "result" }), listed...)
		err = errors.Join(err, unlisted)
	}
	page, unwritten := f.replay.write(ctx, c)
	r.Extra, err = append(r.Extra, append(fields, page)...), errors.Join(err, unwritten)
	if f.json {
		err = errors.Join(err, printJSON(f.app.stdout, r))
	} else {
		play.Print(f.app.stdout, r.Fields()...)
	}
	if err != nil && wire.Reason(r.Failure) != wire.ProgramFailed { // that is a mistake in the set-up
		return failure{err}
	}
	return err
}

// keepResult writes --out, and returns what the report says of the result.
func (f *learnerFlags) keepResult(ctx context.Context, r play.Report) ([]play.Field, error) {
	const elsewhere = "--out FILE writes the whole"
	_, boolean := r.Rules.Domain.(concepts.Assignments)
	switch {
	case r.Hypothesis == nil && f.out != "":
		return nil, fmt.Errorf("%s was not written: the lesson was solved in an earlier run, which this one did not repeat", f.out)
	case r.Hypothesis == nil, f.out == "" && f.json && !boolean && r.Rules.Membership != concepts.LMQ:
		return nil, nil
	case f.out == "":
		if _, ok := r.Hypothesis.(*concepts.Diagram); !ok { // the work on one has its own limit
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, glance)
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
		return result.Fields(elsewhere), fmt.Errorf("solved, but %s was not written: %s", f.out, explain(err))
	}
	return result.Fields(where), nil
}

// writeResult writes --out, and says what is there.
func (f *learnerFlags) writeResult(result play.Result) (string, error) {
	if f.upTo == 0 {
		err := writeConcept(f.out, result.Rules.Domain, result.Concept, result.Notes())
		if errors.Is(err, plain.ErrTooLarge) && result.Terms != nil {
			err = fmt.Errorf("%w, or keep the smallest with --terms-up-to", err)
		}
		return "the whole is in " + f.out, err
	}
	if result.Terms == nil {
		return "", errors.New("--terms-up-to needs a monotone result")
	}
	short, err := result.Terms.UpTo(f.upTo)
	if err != nil {
		return "", err
	}
	part := show.Sprintf("%d of %s minimal terms, those with at most %s", short.Len(), show.Number(result.Terms.Count()), show.Count(f.upTo, "variable"))
	return f.out + " has " + part, writeConcept(f.out, result.Rules.Domain, short, append(result.Notes(), "Only "+part+"."))
}

// keepPartial writes the last hypothesis to --partial, even after an interrupt.
func (f *learnerFlags) keepPartial(ctx context.Context, r play.Report) ([]play.Field, error) {
	if f.partial == "" {
		return nil, nil
	}
	if r.Latest == nil {
		return []play.Field{{Label: "partial", Text: "not written: the learner proposed no hypothesis"}}, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), glance)
	defer cancel()
	h, domain := r.Latest, r.Rules.Domain
	if domain.Admit(h) == nil { // else writing it says what is wrong
		if simpler, err := plain.Form(ctx, domain, h); err == nil {
			h = simpler
		}
	}
	notes := []string{"UNPROVED: this is the last hypothesis of a lesson that was not solved, and may be wrong anywhere."}
	if err := writeConcept(f.partial, domain, h, notes); err != nil {
		return nil, fmt.Errorf("--partial: %w", err)
	}
	return []play.Field{{Label: "partial", Text: "the last hypothesis, UNPROVED, is in " + f.partial, JSON: map[string]any{"partial": f.partial}}}, nil
}

func writeConcept(path string, domain concepts.Domain, c concepts.Concept, notes []string) error {
	var data bytes.Buffer
	if err := format.Write(&data, path, domain, c); err != nil {
		return err
	}
	return whole.WriteFile(path, format.Annotate(path, data.Bytes(), notes), 0o666)
}
