package contest

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/lessons"
)

// rule records a decision about the named team, and returns the team afterwards.
func (c *Contest) rule(ctx context.Context, name string, decide func(*state, *team) (*event, error)) (*pb.Team, error) {
	var t *team
	s, err := c.ledger.update(ctx, func(s *state) (e *event, err error) {
		if t, err = s.find(name); err != nil {
			return nil, err
		}
		e, err = decide(s, t)
		if e != nil {
			e.Team = t.number
		}
		return e, err
	})
	if err != nil {
		return nil, err
	}
	return c.report(ctx, s, s.team(t.number))
}

func (c instructorService) RevokeTicket(ctx context.Context, req *pb.RevokeTicketRequest) (*pb.RevokeTicketResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(_ *state, t *team) (*event, error) {
		return &event{Tickets: []issue{{Holder: t.number}}}, nil
	})
	return &pb.RevokeTicketResponse{Team: after}, err
}

func (c instructorService) ReissueTicket(ctx context.Context, req *pb.ReissueTicketRequest) (*pb.ReissueTicketResponse, error) {
	reply := new(pb.ReissueTicketResponse)
	_, err := c.ledger.update(ctx, func(s *state) (*event, error) {
		holder, name, file := instructor, "instructor", "instructor"
		if !req.GetInstructor() {
			t, err := s.find(req.GetTeam())
			if err != nil {
				return nil, err
			}
			holder, name, file = t.number, t.Name, t.File
		}
		ticket, issued := c.newTicket(s, holder, name)
		reply.Ticket = &pb.Ticket{FileName: file + ".ticket", Content: ticket.Bytes()}
		return &event{Tickets: []issue{issued}}, nil
	})
	return reply, err
}

func (c instructorService) VoidAttempt(ctx context.Context, req *pb.VoidAttemptRequest) (*pb.VoidAttemptResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(s *state, t *team) (*event, error) {
		a, err := s.findAttempt(t, req.GetChallenge(), req.GetNumber())
		if err != nil || a.voided != req.GetUndo() {
			return nil, err
		}
		return &event{Void: &void{a.Challenge, a.number, req.GetUndo()}}, nil
	})
	return &pb.VoidAttemptResponse{Team: after}, err
}

func (s *state) findAttempt(t *team, challenge string, number uint32) (*attempt, error) {
	ch, err := s.graded(challenge)
	if err != nil {
		return nil, err
	}
	if a := t.numbered(ch.Name, int(number)); a != nil {
		return a, nil
	}
	return nil, wire.Errorf(wire.BadRequest, "%s has no attempt %d at %s, having made %d", t.Name, number, ch.Name, len(t.at(ch.Name)))
}

func checkRequestID(id string) error {
	if len(id) < 1 || len(id) > lessons.MaxRequestID {
		return wire.Errorf(wire.BadRequest, "request_id has %d bytes, want 1 to %d", len(id), lessons.MaxRequestID)
	}
	return nil
}

func (c instructorService) GrantAttempt(ctx context.Context, req *pb.GrantAttemptRequest) (*pb.GrantAttemptResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(s *state, t *team) (*event, error) {
		ch, err := s.graded(req.GetChallenge())
		if err := cmp.Or(err, checkRequestID(req.GetRequestId())); err != nil {
			return nil, err
		}
		if g := (grant{ch.Name, req.GetRequestId()}); !slices.Contains(t.grants, g) {
			return &event{Grant: &g}, nil
		}
		return nil, nil
	})
	return &pb.GrantAttemptResponse{Team: after}, err
}

// concerned returns the graded challenge of that name, or all for "".
func (s *state) concerned(name string) ([]*course.Challenge, error) {
	if name == "" {
		return s.course.Graded(), nil
	}
	ch, err := s.graded(name)
	return []*course.Challenge{ch}, err
}

func (c instructorService) ExtendDeadline(ctx context.Context, req *pb.ExtendDeadlineRequest) (*pb.ExtendDeadlineResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(s *state, t *team) (*event, error) {
		challenges, err := s.concerned(req.GetChallenge())
		if err != nil {
			return nil, err
		}
		deadline := req.GetDeadline().AsTime().In(s.End.Location())
		for _, ch := range challenges {
			waives := ch.Scoring.Late > 0 && !deadline.Before(s.datesFor(t, ch.Name).Due)
			switch {
			case !ch.End.Equal(challenges[0].End):
				return nil, wire.Errorf(wire.BadRequest, "%s and %s are due at different times: name a challenge", challenges[0].Name, ch.Name)
			case deadline.Before(ch.End) || !deadline.After(c.options.Now()) && !waives:
				return nil, wire.Errorf(wire.BadRequest, "the deadline %s must be in the future, and not before the others' at %s",
					deadline.Format(course.TimeLayout), ch.End.Format(course.TimeLayout))
			}
		}
		return &event{Deadline: &deadline, Challenge: req.GetChallenge()}, nil
	})
	return &pb.ExtendDeadlineResponse{Team: after}, err
}

func (c instructorService) Disqualify(ctx context.Context, req *pb.DisqualifyRequest) (*pb.DisqualifyResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(*state, *team) (*event, error) {
		return &event{Disqualified: new(!req.GetUndo())}, nil
	})
	return &pb.DisqualifyResponse{Team: after}, err
}

func (c instructorService) Thaw(ctx context.Context, req *pb.ThawRequest) (*pb.ThawResponse, error) {
	_, err := c.ledger.update(ctx, func(s *state) (*event, error) {
		now, freeze := c.options.Now(), s.course.Freeze
		if freeze.IsZero() || now.Before(freeze) || !now.Before(s.End) {
			return nil, wire.Errorf(wire.BadRequest, "the contest's file has no freeze in force now")
		}
		return &event{Thaw: new(!req.GetUndo())}, nil
	})
	return new(pb.ThawResponse), err
}

func (c instructorService) OpenReplays(ctx context.Context, req *pb.OpenReplaysRequest) (reply *pb.OpenReplaysResponse, err error) {
	_, err = c.ledger.update(ctx, func(s *state) (*event, error) {
		challenges, err := s.concerned(req.GetChallenge())
		if err != nil {
			return nil, err
		}
		e := &event{Replays: map[string]bool{}}
		reply = new(pb.OpenReplaysResponse)
		for _, ch := range challenges {
			e.Replays[ch.Name], reply.Challenges = !req.GetUndo(), append(reply.Challenges, ch.Name)
		}
		return e, nil
	})
	return reply, err
}
