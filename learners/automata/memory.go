package automata

import (
	"context"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A memory is an oracle and every label that has come from it, so that no word
// is sent twice.
type memory struct {
	oracle learners.Oracle
	labels map[word]bool
	silent map[word]bool // words that got no answer; nil if the learner needs every one
}

// ask makes the labels of the words known, in one batch, unless they are silent.
func (m *memory) ask(ctx context.Context, words ...word) error {
	var fresh []word
	for _, w := range words {
		if !m.knows(w) && !m.silent[w] {
			m.labels[w] = false // holds its place against a repeat in the batch
			fresh = append(fresh, w)
		}
	}
	if len(fresh) == 0 {
		return ctx.Err()
	}
	answers, err := m.oracle.Ask(ctx, fresh...)
	for i, answer := range answers {
		switch w := fresh[i]; {
		case answer != concepts.Unanswered:
			m.labels[w] = answer == concepts.True
		case m.silent == nil:
			return learners.ErrUnanswered
		default:
			delete(m.labels, w)
			m.silent[w] = true
		}
	}
	return err
}

// label returns the label of w, asking for it if it is not known.
func (m *memory) label(ctx context.Context, w word) (bool, error) {
	err := m.ask(ctx, w)
	return m.labels[w], err
}

// knows reports whether w has a label.
func (m *memory) knows(w word) bool {
	_, known := m.labels[w]
	return known
}
