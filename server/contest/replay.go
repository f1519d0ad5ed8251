package contest

import (
	"context"
	"crypto/hmac"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

// replayURL carries a key that the lesson's id does not give, since ids end up in
// logs and questions to the class's forum.
func (c *Contest) replayURL(id string) string {
	return c.options.Pages + "/replay/" + id + "/" + c.sign("replay", id)
}

// A Replay is a lesson that has ended, with all its secrets.
type Replay struct {
	*lessons.History
	// Contest is the contest's name, and Team the team's alias.
	Contest, Team string
	Graded        bool
	// Voided says that the voiding of its attempt ended it, and no deadline.
	Voided bool
	// Par is that of the challenge, or 0.
	Par int
}

// Replay returns the lesson of a replay link. It fails with LESSON_NOT_FOUND on a
// wrong key, and with NOT_ALLOWED if it is too early.
func (c *Contest) Replay(ctx context.Context, id, key string) (*Replay, error) {
	if !hmac.Equal([]byte(key), []byte(c.sign("replay", id))) {
		return nil, errNoLesson
	}
	s, err := c.ledger.current(ctx)
	if err != nil {
		return nil, err
	}
	owner, graded := parseLessonID(id)
	if owner > len(s.teams) { // the link is newer than the backup that was restored
		return nil, errNoLesson
	}
	t, a, _ := s.attemptOf(id)
	if graded && !s.replayable(a, c.options.Now()) {
		return nil, wire.Errorf(wire.NotAllowed, "graded lessons can be replayed once their challenge has closed")
	}
	if err := c.expireIfDue(ctx, s, id); err != nil {
		return nil, err
	}
	h, err := c.book.History(ctx, id)
	if err != nil {
		return nil, err
	}
	r := &Replay{History: h, Contest: s.course.Name, Team: t.Alias, Graded: graded}
	if graded && !h.Last.Before(s.closes(t, a)) {
		r.State, r.Voided = teacher.Expired, a.struck
	}
	if r.State == teacher.Open {
		return nil, wire.Errorf(wire.NotAllowed, "a lesson can be replayed once it has ended")
	}
	if ch := s.course.Challenge(h.Challenge); ch != nil {
		r.Par = ch.Par
	}
	return r, nil
}
