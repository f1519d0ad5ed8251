package repair

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

// A critic is the part that follows one run, and changes labels that no counterexample has hit.
type critic interface {
	review(context.Context, *entry) error       // the learner is about to be told a label
	audit(context.Context) error                // the teacher is about to see a hypothesis
	refuted(h concepts.Concept, example *entry) // a round ends
	// blame changes a label of a run that is stuck and returns errRevised, or else
	// returns [learners.ErrStuck].
	blame() error
}

// credulous is the critic that changes nothing.
type credulous struct{}

func newCredulous() critic { return credulous{} }

func (credulous) review(context.Context, *entry) error { return nil }
func (credulous) audit(context.Context) error          { return nil }
func (credulous) refuted(concepts.Concept, *entry)     {}
func (credulous) blame() error                         { return learners.ErrStuck }

// oddStreak is the chance below which a streak of equal answers looks like the work
// of a wrong one. A round has some tens of streaks, so few rounds raise a false alarm.
const oddStreak = 1.0 / 256

// A sceptic is the critic that puts suspect labels to the vote.
type sceptic struct {
	*votes
	rounds  []round
	history map[*entry]history

	seen         map[concepts.Answer]int // how often the run was told each label
	last, before *entry                  // the last that it was told, and the last of another label
	streak       float64                 // the chance of all since before, by the frequencies in seen
}

// A round is the part of a run that leads to one hypothesis.
type round struct {
	hypothesis     concepts.Concept
	counterexample *entry
	end            int // in table.used, where the counterexample belongs to the next round
}

// A history has the last round that used a label, and how many did.
type history struct{ last, rounds int }

func (v *votes) newSceptic() critic {
	return &sceptic{votes: v, history: map[*entry]history{}, seen: map[concepts.Answer]int{}}
}

// review looks for two signs of a wrong label. One is that the learner asks the same
// point in round after round, as it would if that kept it from its goal. The other is
// a streak that is too long.
func (s *sceptic) review(ctx context.Context, e *entry) error {
	if past := s.history[e]; past.rounds == 0 || past.last != len(s.rounds) {
		s.history[e] = history{len(s.rounds), past.rounds + 1}
		if err := s.poll(ctx, e, past.rounds+1); err != nil {
			return err
		}
	}
	if s.last == nil || s.last.label != e.label {
		s.before, s.streak = s.last, 1
	}
	s.streak *= float64(s.seen[e.label]+1) / float64(s.seen[concepts.False]+s.seen[concepts.True]+2)
	s.seen[e.label]++
	s.last = e
	if s.streak < oddStreak {
		return s.poll(ctx, s.before, firstLead)
	}
	return nil
}

// audit polls the last answer of each label. A learner that closes in on something
// asks these nearest to it.
func (s *sceptic) audit(ctx context.Context) error {
	return cmp.Or(s.poll(ctx, s.last, firstLead), s.poll(ctx, s.before, firstLead))
}

func (s *sceptic) refuted(h concepts.Concept, example *entry) {
	s.rounds = append(s.rounds, round{h, example, len(s.used)})
}

// blame goes back to the round that brought in the mistake which the last counterexample
// shows. It overturns that round's last label that agrees with the mistake, once and
// whatever a poll says.
func (s *sceptic) blame() error {
	const overturned = math.MaxInt // a lead that no poll demands
	if len(s.rounds) == 0 {
		return learners.ErrStuck
	}
	guilty, start := len(s.rounds)-1, 0
	fatal := s.rounds[guilty].counterexample
	for guilty > 0 && s.rounds[guilty-1].hypothesis.Answer(fatal.point) != fatal.label {
		guilty--
	}
	if guilty > 0 {
		start = s.rounds[guilty-1].end
	}
	for _, e := range slices.Backward(s.used[start:s.rounds[guilty].end]) {
		if !e.certain && e.label != fatal.label && s.leads[e] != overturned {
			s.relabel(e, fatal.label)
			s.leads[e] = overturned
			return errRevised
		}
	}
	return learners.ErrStuck
}
