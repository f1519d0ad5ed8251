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
	"github.com/fallible/fallible/server/whole"
)

// A Restore puts a backup into a new store. It revives no ticket, undoes no ruling,
// and gives no team a known target to learn again.
type Restore struct {
	// Replaces is where the old store is. If it is empty, the store is looked for
	// where the backup was taken, and then in the Usual places.
	Replaces string
	Usual    []string
	// Tickets is "revoke" or "keep", if the old store cannot be read.
	Tickets string
	// Copy leaves the old folder in use.
	Copy bool
}

// Run restores a backup's file to a location, and says what it has done, a sentence each.
func (r Restore) Run(ctx context.Context, file, location string) (notes []string, err error) {
	if !slices.Contains([]string{"", "revoke", "keep"}, r.Tickets) {
		return nil, fmt.Errorf("--tickets is revoke or keep, not %q", r.Tickets)
	}
	backup, err := store.OpenArchive(ctx, file)
	if err != nil {
		return nil, err
	}
	defer backup.Close()
	q, old, err := r.sequel(ctx, backup, location)
	if err != nil {
		return nil, err
	}
	if err := backup.Restore(ctx, location, q.appends...); err != nil {
		return nil, err
	}
	notes = append([]string{"restored to " + store.Describe(location) + "; give the same --data to serve and to later backups"}, q.notes...)
	if old == "" || r.Copy {
		return notes, nil
	}
	marked, err := store.MarkReplaced(old, location)
	if marked && err == nil {
		notes = append(notes, "the folder "+old+" is marked as replaced; stop any daemon that still serves it")
	}
	return notes, err
}

// sequel returns what to add to the backup, and where the store is that it replaces.
func (r Restore) sequel(ctx context.Context, backup *store.Archive, location string) (_ *sequel, old string, err error) {
	if held, err := In(ctx, backup); err != nil || !held {
		return new(sequel), "", err // an open teacher's lessons have no tickets or rulings
	}
	candidates := []string{r.Replaces}
	if r.Replaces == "" {
		candidates = append([]string{backup.Origin}, r.Usual...)
	}
	cause := errors.New("none was found")
	for i, candidate := range candidates {
		if candidate == "" || candidate == location || whole.Same(candidate, location) {
			continue
		}
		q, err := carryOver(ctx, backup, candidate)
		if err == nil {
			return q, candidate, nil
		} else if i == 0 { // it is named, or is the origin
			cause = err
			if !errors.Is(err, errUnrelated) {
				old = candidate
			}
		}
	}
	if r.Tickets == "" {
		return nil, "", fmt.Errorf("tickets may have been revoked since the backup, and the old store cannot tell (%w): "+
			"name it with --replaces, or choose --tickets revoke or --tickets keep", cause)
	}
	q, err := startAfresh(ctx, backup, r.Tickets == "revoke", time.Now())
	return q, old, err
}

// A sequel is the records that are added to a backup as it is restored.
type sequel struct {
	appends []store.Append
	notes   []string
	state   *state
	last    []byte // the last record of the backup's ledger
}

var errUnrelated = errors.New("it does not continue this backup's contest")

func newSequel(ctx context.Context, backup store.Reader) (*sequel, error) {
	q := &sequel{state: &state{holders: map[string]int{}}}
	return q, store.Scan(ctx, backup, ledgerLog, 0, func(record []byte) error {
		e, err := decodeEvent(record, q.state.length)
		if err == nil {
			q.state.apply(e)
			q.last = record
		}
		return err
	})
}

func (q *sequel) add(events ...*event) error {
	for _, e := range events {
		record, err := json.Marshal(e)
		if err != nil {
			return err
		}
		q.appends = append(q.appends, store.Append{Log: ledgerLog, At: q.state.length, Record: record})
		q.state.apply(e)
	}
	return nil
}

// carryOver returns what the store that is being replaced has had since the backup:
// its tickets, teams, rulings and files, and the rest of the graded lessons that were
// open. Attempts that started later are left behind, and can be made again.
func carryOver(ctx context.Context, backup store.Store, location string) (*sequel, error) {
	old, err := store.Peek(location)
	if err != nil {
		return nil, err
	}
	defer old.Close()
	q, err := newSequel(ctx, backup)
	if err != nil {
		return nil, err
	}
	// A record has its time to the nanosecond, so no other ledger has this one here.
	if same, err := old.Read(ctx, ledgerLog, q.state.length-1); err != nil {
		return nil, err
	} else if len(same) == 0 || !bytes.Equal(same[0], q.last) {
		return nil, errUnrelated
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
	q.notes = []string{fmt.Sprintf("carried over %s to tickets, teams, rulings and the contest's file; left behind %s",
		show.Count(q.state.length-first, "later change"), show.Count(dropped, "later attempt"))}
	return q, q.continueLessons(ctx, backup, old)
}

func (q *sequel) continueLessons(ctx context.Context, backup store.Store, old store.Reader) error {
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
			q.appends = append(q.appends, end)
			return nil
		}))
	}
	return err
}

// startAfresh returns what makes a backup safe when nothing is known of the time
// since. A team may have learned the targets of lessons that were open, so those
// end, and it gets another attempt. With revoke, no ticket stays valid.
func startAfresh(ctx context.Context, backup store.Store, revoke bool, now time.Time) (*sequel, error) {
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
			q.notes = append(q.notes, fmt.Sprintf("%s: attempt %d at %s was open and has ended; the team gets one more", t.Name, a.number, a.Challenge))
		}
	}
	tickets := "tickets and rulings are as at the backup: repeat any later revocation, reissue or ruling"
	if revoke {
		events = append(events, revocation)
		tickets = "every ticket is revoked: remove the instructor's, serve, run 'fallible contest reissue --all', and repeat any later ruling"
	}
	q.notes = append(q.notes, tickets)
	return q, q.add(events...)
}
