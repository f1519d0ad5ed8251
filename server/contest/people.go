package contest

import (
	"context"
	"errors"
	"reflect"
	"slices"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/roster"
)

func (c instructorService) Enrol(ctx context.Context, req *pb.EnrolRequest) (*pb.EnrolResponse, error) {
	// The points for a program that is handed in are a grade, and the pages are public.
	homework := slices.ContainsFunc(callerOf(ctx).course.Graded(), func(ch *course.Challenge) bool { return ch.Scoring.SubmissionsOnly })
	list := roster.Roster{Anonymous: req.GetAnonymous()}
	for _, r := range req.GetRows() {
		list.Rows = append(list.Rows, roster.Row{Line: max(1, int(r.GetLine())), Member: DecodeMember(r.GetMember()), Team: r.GetTeam(), Alias: r.GetAlias()})
		list.Anonymous = list.Anonymous || homework && r.GetMember().GetName() != ""
	}
	return c.regroup(ctx, req, func(old []roster.Team) (roster.Change, error) {
		if req.GetSync() {
			return roster.Sync(old, list)
		}
		return roster.Merge(old, list)
	})
}

func (c instructorService) ChangePerson(ctx context.Context, req *pb.ChangePersonRequest) (*pb.ChangePersonResponse, error) {
	manner := &pb.EnrolRequest{DryRun: req.GetDryRun(), KeepTickets: req.GetKeepTickets()}
	reply, err := c.regroup(ctx, manner, func(old []roster.Team) (roster.Change, error) {
		switch change := req.GetChange().(type) {
		case *pb.ChangePersonRequest_Team:
			return roster.Move(old, req.GetPerson(), change.Team)
		case *pb.ChangePersonRequest_Name:
			return roster.Rename(old, req.GetPerson(), change.Name)
		}
		if !req.GetRemove() {
			return roster.Change{}, errors.New("one of team, name and remove is required")
		}
		return roster.Remove(old, req.GetPerson())
	})
	return &pb.ChangePersonResponse{Enrolment: reply}, err
}

// regroup records what decide makes of the teams, and sees to their tickets. A dry
// run takes the same path, and stops before the record.
func (c *Contest) regroup(ctx context.Context, manner *pb.EnrolRequest, decide func([]roster.Team) (roster.Change, error)) (reply *pb.EnrolResponse, err error) {
	_, err = c.ledger.update(ctx, func(s *state) (*event, error) {
		old := make([]roster.Team, len(s.teams))
		for i, t := range s.teams {
			old[i] = t.Team
		}
		change, err := decide(old)
		if err != nil {
			return nil, badRequest(err)
		}
		reply = &pb.EnrolResponse{Notes: change.Notes}
		e := new(event)
		issueTo := func(i int) *pb.Ticket {
			ticket, issued := c.newTicket(s, i+1, change.Teams[i].Name)
			m := &pb.Ticket{FileName: change.Teams[i].File + ".ticket"}
			if !manner.GetDryRun() {
				e.Tickets, m.Content = append(e.Tickets, issued), ticket.Bytes()
			}
			return m
		}
		for i, t := range change.Teams {
			if manner.GetDryRun() && !t.Withdrawn() {
				reply.Teams = append(reply.Teams, EncodeTeam(t))
			}
			switch {
			case i >= len(old):
				reply.Tickets = append(reply.Tickets, issueTo(i))
			case reflect.DeepEqual(t, old[i]):
				continue
			case s.teams[i].reference != manner.GetReference():
				return nil, wire.Errorf(wire.BadRequest, "a ranked team and a reference team cannot both be called %s", t.Name)
			case t.Withdrawn():
				e.Tickets = append(e.Tickets, issue{Holder: i + 1})
			case old[i].Withdrawn(), len(change.Left[i]) > 0 && !manner.GetKeepTickets() && !s.teams[i].revoked:
				reply.Replacements = append(reply.Replacements, issueTo(i))
			}
			if len(change.Left[i]) > 0 && len(s.teams[i].attempts) > 0 {
				reply.Notes = append(reply.Notes, "the points of team "+t.Name+" stay with it, and later gradebooks give none of them to whoever leaves")
			}
			e.Enrolments = append(e.Enrolments, enrolment{i + 1, t, manner.GetReference()})
		}
		if len(e.Enrolments) == 0 || manner.GetDryRun() {
			return nil, nil
		}
		return e, nil
	})
	return reply, err
}

// DecodeMember returns the person of a message.
func DecodeMember(m *pb.Member) roster.Member {
	return roster.Member{ID: m.GetId(), Name: m.GetName(), Email: m.GetEmail(), OtherIDs: m.GetOtherIds()}
}

// EncodeMember is the inverse of [DecodeMember].
func EncodeMember(m roster.Member) *pb.Member {
	return &pb.Member{Id: m.ID, Name: m.Name, Email: m.Email, OtherIds: m.OtherIDs}
}

// EncodeTeam returns a team with no results.
func EncodeTeam(t roster.Team) *pb.Team {
	m := &pb.Team{Name: t.Name, Alias: t.Alias, FileName: t.File, Withdrawn: t.Withdrawn()}
	for _, member := range t.Members {
		m.Members = append(m.Members, EncodeMember(member))
	}
	return m
}
