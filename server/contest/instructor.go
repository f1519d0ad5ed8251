package contest

import (
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
)

// instructorService is reached only with the instructor's ticket: see [Contest.authenticate].
type instructorService struct {
	pb.UnimplementedInstructorServiceServer
	*Contest
}

func badRequest(err error) error {
	if err == nil {
		return nil
	}
	return wire.Errorf(wire.BadRequest, "%v", err)
}

func (c instructorService) UpdateContest(ctx context.Context, req *pb.UpdateContestRequest) (*pb.UpdateContestResponse, error) {
	file, err := course.Parse(course.Source{Name: req.GetName(), Text: req.GetContent(), Files: req.GetFiles()}, c.options.Adversaries)
	if err != nil {
		return nil, badRequest(err)
	}
	reply := new(pb.UpdateContestResponse)
	_, err = c.ledger.update(ctx, func(s *state) (_ *event, err error) {
		reply.Changes, err = c.changes(s, file)
		if err != nil || s.course.Source.Equal(file.Source) {
			return nil, badRequest(err)
		}
		return &event{File: revisionOf(file)}, nil
	})
	return reply, err
}

func (c instructorService) ListTeams(_ *pb.ListTeamsRequest, stream grpc.ServerStreamingServer[pb.ListTeamsResponse]) error {
	ctx := stream.Context()
	s := callerOf(ctx).state
	y, err := c.tally(ctx, s, time.Time{}, s.teams...)
	if err != nil {
		return err
	}
	for _, e := range y.ranking() {
		reply := &pb.ListTeamsResponse{Team: c.encodeTeam(y, e), Rank: uint32(e.Rank)}
		err := c.withPractice(ctx, e.team, func(s *practiceLog) error {
			reply.PracticeLessonIds = slices.Clone(s.kept)
			return nil
		})
		if err == nil {
			err = stream.Send(reply)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// find returns the one team that a name fits.
func (s *state) find(name string) (*team, error) {
	if name == "" {
		return nil, wire.Errorf(wire.BadRequest, "the instructor's ticket is no team's: name a team, or use its ticket")
	}
	var fits []*team
	var files []string
	for _, t := range s.teams {
		if t.Called(name) {
			fits, files = append(fits, t), append(files, t.File+".ticket")
		}
	}
	switch len(fits) {
	case 0:
		return nil, wire.Errorf(wire.BadRequest, "no team has %.60q for its name, its alias, or a member's id or e-mail address", name)
	case 1:
		return fits[0], nil
	}
	return nil, wire.Errorf(wire.BadRequest, "%.60q fits several teams: name one by its ticket, %s", name, strings.Join(files, " or "))
}
