// Package gradebook reads a contest's results with the instructor's ticket, and
// writes them out as sheets and transcripts.
package gradebook

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/client/attempt"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// Teams returns every team, the best first.
func Teams(ctx context.Context, conn grpc.ClientConnInterface) (teams []*pb.ListTeamsResponse, err error) {
	stream, err := pb.NewInstructorServiceClient(conn).ListTeams(ctx, new(pb.ListTeamsRequest))
	for err == nil {
		var t *pb.ListTeamsResponse
		t, err = stream.Recv()
		if err == nil {
			teams = append(teams, t)
		}
	}
	if errors.Is(err, io.EOF) {
		return teams, nil
	}
	return nil, err
}

// Status says in words how a team takes part.
func Status(t *pb.Team) string {
	if t.GetWithdrawn() {
		return "withdrawn"
	}
	status := "ranked"
	if t.GetDisqualified() {
		status = "disqualified"
	} else if t.GetReference() {
		status = "reference"
	}
	if t.GetRevoked() {
		status += " (ticket revoked)"
	}
	return status
}

// Rank is empty for a team that has none.
func Rank(rank uint32) string {
	if rank == 0 {
		return ""
	}
	return strconv.Itoa(int(rank))
}

// A Scale turns points into grades.
type Scale struct {
	// Max is the highest grade, and Full the points, of 100, that earn it.
	Max, Full float64
	// Challenges are those that count, or empty for all.
	Challenges []string
}

// Grade scales the mean of a team's points, by the challenges' weights. A team that
// is disqualified has 0.
func (s Scale) Grade(t *pb.Team) (float64, error) {
	for _, name := range s.Challenges {
		if _, err := attempt.Choose(t, name); err != nil {
			return 0, err
		}
	}
	var points, weights float64
	for _, p := range t.GetProgress() {
		if len(s.Challenges) == 0 || slices.Contains(s.Challenges, p.GetChallenge()) {
			points, weights = points+p.GetWeight()*p.GetPoints(), weights+p.GetWeight()
		}
	}
	if weights == 0 {
		return 0, errors.New("those challenges have no weight")
	} else if t.GetDisqualified() {
		return 0, nil
	}
	return s.Max * min(1, points/weights/s.Full), nil
}
