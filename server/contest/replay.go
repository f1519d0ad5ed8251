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

// A Replay is a lesson with all its secrets. A practice lesson may still be open,
// as one is whose learner has crashed, and then they must not be shown.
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

// TurnToReplay waits until no other replay of the link's team is being made, so that
// heavy ones hold up only their own team. The caller must call done.
func (c *Contest) TurnToReplay(ctx context.Context, id, key string) (done func(), err error) {
	if !c.opensReplay(id, key) {
		return nil, errNoLesson
	}
	owner, _ := parseLessonID(id)
	turn := c.usageOf(owner).replaying
	return func() { turn.Release(1) }, turn.Acquire(ctx, 1)
}

func (c *Contest) opensReplay(id, key string) bool {
	return hmac.Equal([]byte(key), []byte(c.sign("replay", id)))
}

// Replay returns the lesson of a replay link. It fails with LESSON_NOT_FOUND on a
// wrong key, and with NOT_ALLOWED if it is too early.
func (c *Contest) Replay(ctx context.Context, id, key string) (*Replay, error) {
	if !c.opensReplay(id, key) {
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
		r.State, r.Voided = teacher.Expired, a.closedByVoiding
	}
	if graded && r.State == teacher.Open {
		return nil, wire.Errorf(wire.NotAllowed, "a graded lesson can be replayed once it has ended")
	}
	if ch := s.course.Challenge(h.Challenge); ch != nil {
		r.Par = ch.Par
	}
	return r, nil
}
