package service

import (
	"context"
	"strings"
	"time"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// A lesson holds a place from when it opens until a census finds that it has
// ended. A place is a log with this prefix before the lesson's id, so a census
// reads no lesson that an earlier one has seen end.
const placePrefix = "open/"

// A census counts the open lessons. In between, the count grows with each lesson
// that opens here. So one daemon never passes the limit, and replicas pass it by
// at most what the others open within a second.
type census struct {
	count int
	taken time.Time
	// endings is the book's count of them when the census was taken.
	endings int64
}

// admit returns the append that gives a new lesson its place, if there is one.
// The caller holds t.opening.
func (t *public) admit(ctx context.Context, id string) ([]store.Append, error) {
	limit, c := t.options.MaxOpen, &t.census
	if limit == 0 {
		return nil, nil
	}
	old := t.book.Now().Sub(c.taken).Abs() >= time.Second
	if c.taken.IsZero() || old && t.book.Store().Shared() || c.count >= limit && (old || c.endings != t.book.Endings()) {
		if err := t.recount(ctx); err != nil {
			return nil, err
		}
	}
	if c.count >= limit {
		return nil, wire.Errorf(wire.TooManyLessons, "%d lessons are open, which is this teacher's limit: finish one first", limit)
	}
	c.count++
	return []store.Append{{Log: placePrefix + id, Record: mark}}, nil
}

// recount takes a census, and frees the places of the lessons that have ended.
func (t *public) recount(ctx context.Context) error {
	c := census{taken: t.book.Now(), endings: t.book.Endings()}
	places, err := t.book.Store().Logs(ctx, placePrefix)
	if err != nil {
		return err
	}
	ids := make([]string, len(places))
	for i, place := range places {
		ids[i] = strings.TrimPrefix(place, placePrefix)
	}
	summaries, err := t.book.Summaries(ctx, ids...)
	if err != nil {
		return err
	}
	var freed []string
	for i, id := range ids {
		if summaries[id].State == teacher.Open {
			c.count++
		} else {
			freed = append(freed, places[i])
		}
	}
	t.census = c
	return t.book.Store().Delete(ctx, freed...)
}
