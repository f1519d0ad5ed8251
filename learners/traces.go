package learners

import (
	"context"

	"github.com/fallible/fallible/concepts"
)

// Traces asks every prefix of the words in one batch. A machine with outputs
// charges no more for that than for the words alone, and nothing for a word that
// has been a counterexample, whose trace is then the true one.
func Traces(ctx context.Context, o Oracle, words ...concepts.Point) ([]concepts.Trace, error) {
	var prefixes []concepts.Point
	for _, w := range words {
		for n := range len(w) + 1 {
			prefixes = append(prefixes, w[:n])
		}
	}
	answers, err := o.Ask(ctx, prefixes...)
	if err != nil {
		return nil, err
	}
	traces := make([]concepts.Trace, len(words))
	for i, w := range words {
		n := len(w) + 1
		traces[i], answers = answers[:n:n], answers[n:]
	}
	return traces, nil
}

// Replies asks the points, and returns what the teacher says as people read it:
// 0, 1 or * for each, or its whole trace if the domain has outputs.
func Replies(ctx context.Context, o Oracle, d concepts.Domain, points []concepts.Point) ([]string, error) {
	if concepts.HasOutputs(d) {
		traces, err := Traces(ctx, o, points...)
		return concepts.FormatReplies(d, nil, traces), err
	}
	answers, err := o.Ask(ctx, points...)
	return concepts.FormatReplies(d, answers, nil), err
}

// Propose asks an equivalence query, and returns the teacher's whole reply.
func Propose(ctx context.Context, o Oracle, d concepts.Domain, h concepts.Concept) (concepts.Verdict, error) {
	v, err := VerdictOf(o.Guess(ctx, h))
	if v.Outcome != concepts.Different || !concepts.HasOutputs(d) {
		return v, err
	}
	traces, err := Traces(ctx, o, v.Counterexample)
	if err != nil {
		return concepts.Verdict{}, err
	}
	v.Trace = traces[0]
	return v, nil
}
