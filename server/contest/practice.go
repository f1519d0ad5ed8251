package contest

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// keptLessons bounds a team's stored practice lessons, however small they are.
	keptLessons = 500
	// idleLimit is how long an open practice lesson must have been idle before it
	// may be ended to make room. Learners under development crash, and leave many.
	idleLimit = 30 * time.Second
)

// A practiceLog holds a team's practice lessons. Its log has the id of each, in order,
// and appending to it is how replicas take turns to open one.
type practiceLog struct {
	log  string
	turn *semaphore.Weighted

	length    int
	kept      []string // the oldest first
	summaries map[string]lessons.Summary
}

func newPracticeLog(team int) *practiceLog {
	return &practiceLog{log: "practice/" + strconv.Itoa(team), turn: semaphore.NewWeighted(1), summaries: map[string]lessons.Summary{}}
}

// withPractice runs a call on a team's practice log, which is up to date and its alone.
func (c *Contest) withPractice(ctx context.Context, t *team, call func(*practiceLog) error) error {
	s := c.usageOf(t.number).practiceLog
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return lessons.Unavailable(err)
	}
	defer s.turn.Release(1)
	for range rounds {
		err := s.refresh(ctx, c.book)
		if err == nil {
			err = call(s)
		}
		if !store.IsConflict(err) {
			return lessons.Unavailable(err)
		}
	}
	return errContended
}

func (s *practiceLog) refresh(ctx context.Context, book *lessons.Book) error {
	err := store.Scan(ctx, book.Store(), s.log, s.length, func(record []byte) error {
		id := string(record)
		if _, again := s.summaries[id]; again { // it was dropped, and its request repeated
			s.forget(id)
		}
		s.length, s.kept, s.summaries[id] = s.length+1, append(s.kept, id), lessons.Summary{State: teacher.Open}
		return nil
	})
	if err != nil {
		return err
	}
	open := s.open()
	fresh, err := book.Summaries(ctx, open...)
	if err != nil {
		return err
	}
	maps.Copy(s.summaries, fresh)
	s.forget(slices.DeleteFunc(open, func(id string) bool { return fresh[id].State != "" })...)
	return nil
}

func (s *practiceLog) open() []string {
	return slices.DeleteFunc(slices.Clone(s.kept), func(id string) bool { return s.summaries[id].State != teacher.Open })
}

func (s *practiceLog) forget(ids ...string) {
	for _, id := range ids {
		delete(s.summaries, id)
	}
	s.kept = slices.DeleteFunc(s.kept, func(id string) bool { return s.summaries[id].State == "" })
}

// Open opens a practice lesson.
func (c policy) Open(ctx context.Context, name, request string) (string, error) {
	who := callerOf(ctx)
	if who.own == nil {
		return "", errInstructor
	}
	ch, err := who.challenge(name)
	if err != nil {
		return "", err
	}
	id := lessonID(who.own.number, false, c.sign("practice "+strconv.Itoa(who.own.number), request))
	who.allowance.calls.charge(who.calls(callsPerOpening))
	return id, c.withPractice(ctx, who.own, func(s *practiceLog) error {
		if _, repeat := s.summaries[id]; repeat {
			return nil
		}
		if err := c.makeRoom(ctx, s, who.course.Limits); err != nil {
			return err
		}
		appends, err := c.prepare(who.state, ch, id)
		if err != nil {
			return err
		}
		return c.book.Store().Commit(ctx, append(appends, store.Append{Log: s.log, At: s.length, Record: []byte(id)})...)
	})
}

// makeRoom brings a log within the limits for one more lesson. Practice is
// unlimited because the oldest lessons give way; an open one counts as if full.
func (c *Contest) makeRoom(ctx context.Context, s *practiceLog, limits course.Limits) error {
	open := s.open()
	slices.SortFunc(open, func(a, b string) int { return s.summaries[a].Last.Compare(s.summaries[b].Last) })
	for ; len(open) >= limits.OpenLessons; open = open[1:] {
		if c.options.Now().Sub(s.summaries[open[0]].Last) < idleLimit {
			return wire.Errorf(wire.TooManyLessons, "your team has %d practice lessons open: finish one, such as %s, or leave it idle for %v",
				len(open), open[0], idleLimit)
		}
		if _, err := c.book.Expire(ctx, open[0]); err != nil {
			return err
		}
	}
	room, places := (limits.PracticeMegabytes-(len(open)+1)*limits.LessonMegabytes)<<20, keptLessons
	var dropped []string
	for _, id := range slices.Backward(s.kept) {
		if slices.Contains(open, id) {
			continue
		}
		room -= s.summaries[id].Bytes
		places--
		if room < 0 || places < 0 {
			dropped = append(dropped, id)
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	if err := c.book.Delete(ctx, dropped...); err != nil {
		return err
	}
	s.forget(dropped...)
	return nil
}
