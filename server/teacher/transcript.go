package teacher

import (
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/adversary"
)

// Transcribing reports whether the adversary or the strategy sees the transcript.
// If so, each EQ that is replayed must be followed by [Teacher.Proposed].
func (t *Teacher) Transcribing() bool { return t.transcribing }

// Proposed completes the transcript's latest EQ, since a record holds no hypothesis.
func (t *Teacher) Proposed(h concepts.Concept) {
	if t.transcribing {
		t.past.Transcript[len(t.past.Transcript)-1].Hypothesis = h
	}
}

func (t *Teacher) transcribe(e adversary.Exchange) {
	if t.transcribing {
		t.past.Transcript = append(t.past.Transcript, e)
	}
}
