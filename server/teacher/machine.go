package teacher

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// This file is what differs for a machine with outputs. Each prefix of a word is a
// point, answered as any other. But one run answers them all, and runs are the cost.
//
// If ab was asked before, the batch {a, abb, ba} costs 2 resets and 5 symbols, and
// has three new points: abb, b and ba.

// Traces returns what the teacher has said along each word. They must have been asked.
func (t *Teacher) Traces(words []concepts.Point) []concepts.Trace {
	if t.traces == nil {
		return nil
	}
	traces := make([]concepts.Trace, len(words))
	for i, w := range words {
		traces[i] = t.traces.Trace(w)
	}
	return traces
}

// askWords is [Teacher.Ask] for a machine.
func (t *Teacher) askWords(ctx context.Context, words []concepts.Point) ([]concepts.Answer, *Record, error) {
	if n, limit := concepts.Symbols(words), t.setup.Rules.Limits.WordLength; n > limit {
		return nil, nil, fmt.Errorf("%w: the batch has %d letters, and the limit is %d", ErrLimit, n, limit)
	}
	fresh := t.traces.Missing(words)
	if len(fresh) == 0 {
		return t.traces.Answers(words), nil, nil
	}
	values, err := t.fetch(ctx, fresh, len(fresh)+concepts.Symbols(fresh))
	if err != nil {
		return nil, nil, err
	}
	r := &Record{Points: fresh}
	for _, w := range fresh {
		truth, coins := values[:len(w)+1], t.coins(w)
		values = values[len(w)+1:]
		trace := t.run(w, func(i int) (concepts.Answer, bool) {
			answer, lie := t.decide(w[:i], truth[i], coins[i])
			if lie {
				r.Lies = append(r.Lies, w[:i])
			}
			return answer, lie
		})
		r.Traces, r.Answers = append(r.Traces, trace), append(r.Answers, trace.Last())
	}
	r.State = t.settle()
	return t.traces.Answers(words), r, nil
}

// run charges for w, and returns its trace. It calls say for each w[:i] that is new.
func (t *Teacher) run(w concepts.Point, say func(i int) (answer concepts.Answer, lie bool)) concepts.Trace {
	trace := t.traces.Trace(w)
	for i := range trace {
		if trace[i] == "" {
			answer, lie := say(i)
			trace[i] = answer
			t.answered(w[:i], answer, lie)
		}
	}
	t.ran(w, trace)
	return trace
}

// ran charges for a word, and remembers the answers at those of its prefixes that had none.
func (t *Teacher) ran(w concepts.Point, trace concepts.Trace) {
	t.traces.Add(w, trace)
	t.past.Cost.Resets++
	t.past.Cost.Symbols += len(w)
}

// coins returns the coin of each prefix of w, as [Teacher.hash] would, but in one pass.
func (t *Teacher) coins(w concepts.Point) []float64 {
	coins := make([]float64, len(w)+1)
	if t.setup.Rules.Membership == concepts.MQ {
		return coins // an honest teacher tosses none
	}
	letters, sum := []byte(w), make([]byte, 0, sha256.Size)
	h := sha256.New()
	h.Write(binary.LittleEndian.AppendUint64(nil, t.setup.Seed))
	for i := range coins {
		coins[i] = coinOf(h.Sum(sum))
		h.Write(letters[i:min(i+1, len(w))])
	}
	return coins
}

// misreport returns a wrong answer in place of a value. A machine's lie is another
// of its own outputs, so that it does not stand out. If it has none, it cannot lie.
func (t *Teacher) misreport(value concepts.Answer, coin float64) (concepts.Answer, bool) {
	if t.traces == nil {
		return concepts.AnswerOf(value == concepts.False), true
	}
	target := t.target.Concept()
	if t.outputs == nil && target != nil {
		t.outputs = concepts.Automaton(target, len(t.setup.Rules.Domain.(concepts.Words).Letters)).Outputs()
	}
	if len(t.outputs) < 2 {
		return value, false
	}
	// The adversary chose by the coin's size, so its low digits choose the output.
	_, spare := math.Modf(coin * (1 << 24))
	shift := 1 + int(spare*float64(len(t.outputs)-1))
	return t.outputs[(slices.Index(t.outputs, value)+shift)%len(t.outputs)], true
}

// cut returns the shortest prefix of a counterexample that is one too, and its true outputs.
// The teacher stays silent outside its region, here as under membership.
func (t *Teacher) cut(w concepts.Point, differs func(concepts.Point) bool) (concepts.Point, concepts.Trace) {
	n := 0
	for !differs(w[:n]) {
		n++
	}
	trace := traceOf(t.setup.Rules.Domain, t.target.Concept(), w[:n])
	for i := len(trace) - len(t.setup.Rules.Domain.(concepts.Words).Steps(trace)); i < n; i++ {
		if t.outside(w[:i]) {
			trace[i] = concepts.Unanswered
		}
	}
	return w[:n], trace
}

func traceOf(d concepts.Domain, machine concepts.Concept, w concepts.Point) concepts.Trace {
	return concepts.Automaton(machine, len(d.(concepts.Words).Letters)).Trace(w)
}
