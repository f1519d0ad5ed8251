package adapter

import (
	"fmt"
	"sync"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/teacher"
)

// progress counts this process's work, for a person who is waiting.
type progress struct {
	mu              sync.Mutex
	resets, symbols int
	states          int // of the latest hypothesis
	// outputs has those that each letter has had, and richest is the letter with most.
	outputs [concepts.MaxLetters]map[concepts.Answer]bool
	richest byte
}

// count takes in a run, and reports whether any of its letters had an output for the
// first time. It also returns the richest letter, and its number of outputs.
func (p *progress) count(r teacher.Run) (novel bool, richest, outputs int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.resets, p.symbols = p.resets+1, p.symbols+len(r.Outputs)
	for i, output := range r.Outputs {
		letter := r.Point[i]
		if p.outputs[letter] == nil {
			p.outputs[letter] = map[concepts.Answer]bool{}
		}
		novel = novel || !p.outputs[letter][output]
		p.outputs[letter][output] = true
		if len(p.outputs[letter]) > len(p.outputs[p.richest]) {
			p.richest = letter
		}
	}
	return novel, int(p.richest), len(p.outputs[p.richest])
}

// Status says in one line how the work stands.
func (a *Adapter) Status() string {
	p := &a.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	return fmt.Sprintf("%s, %s, %s; %s has had %s", show.Count(p.resets, "reset"), show.Count(p.symbols, "symbol"), show.Count(p.states, "state"),
		a.Domain.Format(concepts.Letter(int(p.richest))), show.Count(len(p.outputs[p.richest]), "output"))
}

// Proposed tells the status of the learner's latest hypothesis.
func (p *progress) Proposed(h concepts.Concept) error {
	if m, ok := h.(*concepts.Machine); ok {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.states = m.Len()
	}
	return nil
}
