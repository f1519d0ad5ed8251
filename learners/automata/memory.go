package automata

import (
	"context"

	"github.com/fallible/fallible/learners"
)

// A memory is an oracle and every label that has come from it, so that no word
// is sent twice.
type memory struct {
	oracle learners.Oracle
	labels map[word]bool
}

// ask makes the labels of the words known, in one batch.
func (m *memory) ask(ctx context.Context, words ...word) error {
	var fresh []word
	for _, w := range words {
		if _, known := m.labels[w]; !known {
			m.labels[w] = false // holds its place against a repeat in the batch
			fresh = append(fresh, w)
		}
	}
	if len(fresh) == 0 {
		return ctx.Err()
	}
	labels, err := learners.Labels(ctx, m.oracle, fresh...)
	for i, label := range labels {
		m.labels[fresh[i]] = label
	}
	return err
}

// label returns the label of w, asking for it if it is not known.
func (m *memory) label(ctx context.Context, w word) (bool, error) {
	err := m.ask(ctx, w)
	return m.labels[w], err
}
