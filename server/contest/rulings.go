package contest

import (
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
		if e, err = decide(s, t); e != nil {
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
		ch, err := s.graded(req.GetChallenge())
		if err != nil {
			return nil, err
		}
		made, number := t.at(ch.Name), int(req.GetNumber())
		if number < 1 || number > len(made) {
			return nil, wire.Errorf(wire.BadRequest, "%s has no attempt %d at %s, having made %d", t.Name, number, ch.Name, len(made))
		} else if made[number-1].voided != req.GetUndo() {
			return nil, nil
		}
		return &event{Void: &void{ch.Name, number, req.GetUndo()}}, nil
	})
	return &pb.VoidAttemptResponse{Team: after}, err
}

func (c instructorService) GrantAttempt(ctx context.Context, req *pb.GrantAttemptRequest) (*pb.GrantAttemptResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(s *state, t *team) (*event, error) {
		if n := len(req.GetRequestId()); n < 1 || n > lessons.MaxRequestID {
			return nil, wire.Errorf(wire.BadRequest, "request_id has %d bytes, want 1 to %d", n, lessons.MaxRequestID)
		}
		ch, err := s.graded(req.GetChallenge())
		if err != nil {
			return nil, err
		}
		if g := (grant{ch.Name, req.GetRequestId()}); !slices.Contains(t.grants, g) {
			return &event{Grant: &g}, nil
		}
		return nil, nil
	})
	return &pb.GrantAttemptResponse{Team: after}, err
}

func (c instructorService) ExtendDeadline(ctx context.Context, req *pb.ExtendDeadlineRequest) (*pb.ExtendDeadlineResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(s *state, _ *team) (*event, error) {
		deadline := req.GetDeadline().AsTime().In(s.end.Location())
		if deadline.Before(s.end) || !deadline.After(c.options.Now()) {
			return nil, wire.Errorf(wire.BadRequest, "the deadline %s must be in the future, and not before the contest's end at %s",
				deadline.Format(course.TimeLayout), s.end.Format(course.TimeLayout))
		}
		return &event{Deadline: &deadline}, nil
	})
	return &pb.ExtendDeadlineResponse{Team: after}, err
}

func (c instructorService) Disqualify(ctx context.Context, req *pb.DisqualifyRequest) (*pb.DisqualifyResponse, error) {
	after, err := c.rule(ctx, req.GetTeam(), func(*state, *team) (*event, error) {
		return &event{Disqualified: new(!req.GetUndo())}, nil
	})
	return &pb.DisqualifyResponse{Team: after}, err
}
