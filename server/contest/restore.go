package contest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// A Sequel is what to add to a backup as it is restored, so that the restore
// revives no ticket, undoes no ruling, and gives no team a known target to learn again.
type Sequel struct {
	Appends []store.Append
	// Notes say what that means for the contest, a sentence each.
	Notes []string

	state *state
	// last is the last record of the backup's ledger.
	last []byte
}

// ErrUnrelated is the failure of [CarryOver] from a store that the backup was not taken of.
var ErrUnrelated = errors.New("it does not continue this backup's contest")

func newSequel(ctx context.Context, backup store.Reader) (*Sequel, error) {
	q := &Sequel{state: &state{holders: map[string]int{}}}
	return q, store.Scan(ctx, backup, ledgerLog, 0, func(record []byte) error {
		e, err := decodeEvent(record, q.state.length)
		if err == nil {
			q.state.apply(e)
			q.last = record
		}
		return err
	})
}

func (q *Sequel) add(events ...*event) error {
	for _, e := range events {
		record, err := json.Marshal(e)
		if err != nil {
			return err
		}
		q.Appends = append(q.Appends, store.Append{Log: ledgerLog, At: q.state.length, Record: record})
		q.state.apply(e)
	}
	return nil
}

// CarryOver returns what the store that is being replaced has had since the backup:
// its tickets, teams, rulings and files, and the rest of the graded lessons that were
// open. Attempts that started later are left behind, and can be made again.
func CarryOver(ctx context.Context, backup store.Store, old store.Reader) (*Sequel, error) {
	q, err := newSequel(ctx, backup)
	if err != nil {
		return nil, err
	}
	// A record has its time to the nanosecond, so no other ledger has this one here.
	if same, err := old.Read(ctx, ledgerLog, q.state.length-1); err != nil {
		return nil, err
	} else if len(same) == 0 || !bytes.Equal(same[0], q.last) {
		return nil, ErrUnrelated
	}
	first, dropped := q.state.length, 0
	err = store.Scan(ctx, old, ledgerLog, first, func(record []byte) error {
		e, err := decodeEvent(record, q.state.length)
		switch {
		case err != nil:
			return err
		case e.Attempt != nil:
			dropped++
			return nil
		case e.Void != nil && q.state.team(e.Team).numbered(e.Void.Challenge, e.Void.Number) == nil,
			e.Credit != nil && q.state.team(e.Team).numbered(e.Credit.Challenge, e.Credit.Number) == nil:
			return nil
		}
		return q.add(e)
	})
	if err != nil {
		return nil, err
	}
	q.Notes = []string{fmt.Sprintf("carried over %s to tickets, teams, rulings and the contest's file; left behind %s",
		show.Count(q.state.length-first, "later change"), show.Count(dropped, "later attempt"))}
	return q, q.continueLessons(ctx, backup, old)
}

func (q *Sequel) continueLessons(ctx context.Context, backup store.Store, old store.Reader) error {
	var logs []string
	for _, t := range q.state.teams {
		for _, a := range t.attempts {
			for _, id := range a.Lessons {
				logs = append(logs, lessons.LogName(id))
			}
		}
	}
	ends, err := backup.Last(ctx, logs...)
	for _, end := range ends {
		err = cmp.Or(err, store.Scan(ctx, old, end.Log, end.At+1, func(record []byte) error {
			end.At, end.Record = end.At+1, record
			q.Appends = append(q.Appends, end)
			return nil
		}))
	}
	return err
}

// StartAfresh returns what makes a backup safe when nothing is known of the time
// since. A team may have learned the targets of lessons that were open, so those
// end, and it gets another attempt. With revoke, no ticket stays valid.
func StartAfresh(ctx context.Context, backup store.Store, revoke bool, now time.Time) (*Sequel, error) {
	q, err := newSequel(ctx, backup)
	if err != nil {
		return nil, err
	}
	book := lessons.New(backup, lessons.Options{})
	defer book.Close()
	var events []*event
	revocation := &event{Time: now, Tickets: []issue{{Holder: instructor}}}
	for _, t := range q.state.teams {
		revocation.Tickets = append(revocation.Tickets, issue{Holder: t.number})
		for _, a := range t.attempts {
			summaries, err := book.Summaries(ctx, a.Lessons...)
			if err != nil {
				return nil, err
			}
			open := slices.ContainsFunc(a.Lessons, func(id string) bool { return summaries[id].State == teacher.Open })
			if !open || a.Run != nil || !now.Before(q.state.closes(t, a)) {
				continue
			}
			// Voiding ends the lessons, and undoing that lets the solved ones count.
			events = append(events,
				&event{Time: now, Team: t.number, Void: &void{a.Challenge, a.number, false}},
				&event{Time: now, Team: t.number, Void: &void{a.Challenge, a.number, true}},
				&event{Time: now, Team: t.number, Grant: &grant{Challenge: a.Challenge}})
			q.Notes = append(q.Notes, fmt.Sprintf("%s: attempt %d at %s was open and has ended; the team gets one more", t.Name, a.number, a.Challenge))
		}
	}
	tickets := "tickets and rulings are as at the backup: repeat any later revocation, reissue or ruling"
	if revoke {
		events = append(events, revocation)
		tickets = "every ticket is revoked: remove the instructor's, serve, run 'fallible contest reissue --all', and repeat any later ruling"
	}
	q.Notes = append(q.Notes, tickets)
	return q, q.add(events...)
}
