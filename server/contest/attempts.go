package contest

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/score"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

type contestService struct {
	pb.UnimplementedContestServiceServer
	*Contest
}

func (c contestService) StartAttempt(ctx context.Context, req *pb.StartAttemptRequest) (*pb.StartAttemptResponse, error) {
	who := callerOf(ctx)
	t := who.own
	if t == nil {
		return nil, errInstructor
	}
	// All teams queue for the log, so a request that will add nothing to it stays out.
	s := who.state
	ch, fresh, err := c.admit(ctx, s, t, req)
	if fresh {
		s, err = c.ledger.update(ctx, func(s *state) (_ *event, err error) {
			ch, fresh, err = c.admit(ctx, s, s.team(t.number), req)
			if !fresh {
				return nil, err
			}
			return c.draw(s, t, ch)
		})
	}
	if err != nil {
		return nil, err
	}
	t = s.team(t.number)
	y, err := c.tally(ctx, s, time.Time{}, t)
	if err != nil {
		return nil, err
	}
	return &pb.StartAttemptResponse{Attempt: c.encodeAttempt(y, ch, y.results(t, ch)[req.GetNumber()-1])}, nil
}

// admit returns the challenge of a request, and whether a fresh attempt is to start.
func (c *Contest) admit(ctx context.Context, s *state, t *team, req *pb.StartAttemptRequest) (ch *course.Challenge, fresh bool, err error) {
	if ch, err = s.graded(req.GetChallenge()); err != nil {
		return nil, false, err
	}
	y, err := c.tally(ctx, s, time.Time{}, t)
	if err != nil {
		return nil, false, err
	}
	made, number := y.results(t, ch), int(req.GetNumber())
	closes := s.datesFor(t, ch.Name).closes()
	open := slices.IndexFunc(made, func(r result) bool { return r.open && !r.voided })
	switch {
	case number < 1 || number > len(made)+1:
		err = wire.Errorf(wire.BadRequest, "number is %d, but the next attempt at %s is number %d", number, ch.Name, len(made)+1)
	case number <= len(made):
		return ch, false, nil
	case t.disqualified:
		err = errDisqualified
	case ch.Scoring.SubmissionsOnly && !t.reference:
		err = wire.Errorf(wire.NotAllowed, "%s is graded by running the program that you hand in; practice is open", ch.Name)
	case y.time.Before(ch.Start) && !t.reference:
		err = wire.Errorf(wire.ContestClosed, "graded attempts start at %s; practice is open", ch.Start.Format(course.TimeLayout))
	case !y.time.Before(closes):
		err = wire.Errorf(wire.ContestClosed, "graded attempts ended at %s; practice is open", closes.Format(course.TimeLayout))
	case t.left(ch) < 1:
		err = wire.Errorf(wire.QuotaExceeded, "your team has no attempt left at %s", ch.Name)
	case open >= 0:
		err = wire.Errorf(wire.TooManyLessons, "attempt %d at %s is still open: finish its lessons first", made[open].number, ch.Name)
	}
	return ch, err == nil, err
}

// draw returns the event that starts an attempt, with the lessons that it opens.
func (c *Contest) draw(s *state, t *team, ch *course.Challenge) (*event, error) {
	e := &event{Team: t.number, Attempt: &start{Challenge: ch.Name, Terms: ch.Terms}}
	for range ch.Lessons {
		id := lessonID(t.number, true, rand.Text())
		appends, err := c.prepare(s, ch, id)
		if err != nil {
			return nil, err
		}
		e.Attempt.Lessons, e.along = append(e.Attempt.Lessons, id), append(e.along, appends...)
	}
	return e, nil
}

func (s *state) graded(name string) (*course.Challenge, error) {
	ch, err := s.challenge(name)
	if err == nil && !ch.Graded() {
		return nil, wire.Errorf(wire.BadRequest, "%s is for practice only", ch.Name)
	}
	return ch, err
}

func (c contestService) GetTeam(ctx context.Context, req *pb.GetTeamRequest) (_ *pb.GetTeamResponse, err error) {
	who := callerOf(ctx)
	t := who.own
	if t == nil {
		t, err = who.find(req.GetTeam())
	} else if req.GetTeam() != "" {
		err = wire.Errorf(wire.NotAllowed, "only the instructor may name a team")
	}
	if err != nil {
		return nil, err
	}
	team, err := c.report(ctx, who.state, t)
	return &pb.GetTeamResponse{Team: team}, err
}

func (c contestService) GetStandings(ctx context.Context, _ *pb.GetStandingsRequest) (_ *pb.GetStandingsResponse, err error) {
	var b *Board
	if who := callerOf(ctx); who.own == nil {
		b, err = c.drawUp(ctx, who.state, time.Time{})
	} else {
		b, err = c.Board(ctx)
	}
	if err != nil {
		return nil, err
	}
	reply := &pb.GetStandingsResponse{Contest: b.Course.Name}
	if b.Frozen {
		reply.FreezeTime = timestamppb.New(b.Course.Freeze)
	}
	for _, ch := range b.Course.Graded() {
		reply.Challenges = append(reply.Challenges, ch.Name)
	}
	for _, row := range b.Rows {
		standing := &pb.Standing{Rank: uint32(row.Rank), Name: row.Name, Points: row.Points}
		for _, cell := range row.Cells {
			standing.ChallengePoints = append(standing.ChallengePoints, cell.Points)
		}
		reply.Teams = append(reply.Teams, standing)
	}
	return reply, nil
}

// report returns a team's results as they are now.
func (c *Contest) report(ctx context.Context, s *state, t *team) (*pb.Team, error) {
	y, err := c.tally(ctx, s, time.Time{}, t)
	if err != nil {
		return nil, err
	}
	return c.encodeTeam(y, y.entry(t)), nil
}

func (c *Contest) encodeTeam(y *tally, e *entry) *pb.Team {
	m := EncodeTeam(e.Team)
	m.Reference, m.Disqualified, m.Revoked, m.Points = e.reference, e.disqualified, e.revoked, e.Points
	if !e.reference {
		m.Deadline = timestamppb.New(y.datesFor(e.team, "").Due)
	}
	for i, ch := range y.course.Graded() {
		p := &pb.Progress{
			Challenge: ch.Name, AttemptsLeft: uint32(e.left(ch)), Points: score.Round(e.counted[i].points), Weight: ch.Weight,
			CountedAttempt: uint32(e.counted[i].number), BestCounts: ch.Scoring.Best, SubmissionsOnly: ch.Scoring.SubmissionsOnly,
		}
		if d := y.datesFor(e.team, ch.Name); !e.reference {
			p.Deadline, p.CloseTime = timestamppb.New(d.Due), timestamppb.New(d.closes())
		}
		for _, r := range y.results(e.team, ch) {
			p.Attempts = append(p.Attempts, c.encodeAttempt(y, ch, r))
		}
		m.Progress = append(m.Progress, p)
	}
	return m
}

func (c *Contest) encodeAttempt(y *tally, ch *course.Challenge, r result) *pb.Attempt {
	m := &pb.Attempt{
		Number: uint32(r.number), StartTime: timestamppb.New(r.started), Open: r.open, Voided: r.voided,
		Points: score.Round(r.points), LatePenalty: r.penalty, Submitted: r.Run != nil, Errors: r.errors,
	}
	for i, l := range r.lessons {
		lesson := &pb.GradedLesson{
			LessonId:  r.Lessons[i],
			State:     lessons.EncodeState(l.State),
			Cost:      wire.EncodeCost(l.Cost),
			TotalCost: uint64(l.Cost.Total(ch.Rules.Price)),
		}
		if l.State != teacher.Open {
			lesson.EndTime = timestamppb.New(l.Last)
			if y.replayable(r.attempt, y.time) {
				lesson.ReplayUrl = c.replayURL(lesson.LessonId)
			}
		}
		m.Lessons = append(m.Lessons, lesson)
	}
	return m
}
