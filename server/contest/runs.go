package contest

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/teacher"
)

// maxErrors bounds what a team is told of a run. Every replica keeps it in memory.
const maxErrors = 16 << 10

func (c instructorService) StartRun(ctx context.Context, req *pb.StartRunRequest) (*pb.StartRunResponse, error) {
	r := &run{Request: req.GetRequestId()}
	if req.GetHandInTime() != nil {
		r.HandedIn = req.GetHandInTime().AsTime()
	}
	var challenge string
	var index int // among the team's attempts at it
	after, err := c.rule(ctx, req.GetTeam(), func(s *state, t *team) (*event, error) {
		ch, err := s.graded(req.GetChallenge())
		if err := cmp.Or(err, checkRequestID(r.Request)); err != nil {
			return nil, err
		}
		made := t.at(ch.Name)
		challenge, index = ch.Name, slices.IndexFunc(made, func(a attempt) bool { return a.Run != nil && a.Run.Request == r.Request })
		if index >= 0 {
			return nil, nil
		}
		index = len(made)
		if closes := s.datesFor(t, ch.Name).closes(); r.HandedIn.After(closes) {
			return nil, wire.Errorf(wire.ContestClosed, "%s took no work from %s after %s: extend its deadline first", ch.Name, t.Name, closes.Format(course.TimeLayout))
		}
		e, err := c.draw(s, t, ch)
		if err == nil {
			e.Attempt.Run = r
		}
		return e, err
	})
	reply := new(pb.StartRunResponse)
	for _, p := range after.GetProgress() {
		if p.GetChallenge() == challenge {
			reply.Attempt = p.GetAttempts()[index]
		}
	}
	return reply, err
}

func (c instructorService) FinishRun(ctx context.Context, req *pb.FinishRunRequest) (*pb.FinishRunResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(s *state, t *team) (*event, error) {
		a, err := s.findAttempt(t, req.GetChallenge(), req.GetNumber())
		switch {
		case err != nil || !a.credited.IsZero():
			return nil, err
		case a.Run == nil:
			return nil, wire.Errorf(wire.BadRequest, "attempt %d is the team's own, and no run", a.number)
		case len(req.GetErrors()) > maxErrors:
			return nil, wire.Errorf(wire.BadRequest, "errors has %d bytes, want at most %d", len(req.GetErrors()), maxErrors)
		}
		summaries, err := c.book.Summaries(ctx, a.Lessons...)
		if err != nil {
			return nil, err
		}
		for id, l := range summaries {
			if l.State == teacher.Open {
				return nil, wire.Errorf(wire.BadRequest, "lesson %s is still open", id)
			}
		}
		return &event{Credit: &credit{a.Challenge, a.number, req.GetErrors()}}, nil
	})
	return &pb.FinishRunResponse{Team: after}, err
}
