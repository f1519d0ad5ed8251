// Package gradebook reads a contest's results with the instructor's ticket, and
// writes them out as sheets and transcripts.
package gradebook

import (
	"context"
	"errors"
	"io"
	"strconv"

	"google.golang.org/grpc"

	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// Teams returns every team, the best first.
func Teams(ctx context.Context, conn grpc.ClientConnInterface) (teams []*pb.ListTeamsResponse, err error) {
	stream, err := pb.NewInstructorServiceClient(conn).ListTeams(ctx, new(pb.ListTeamsRequest))
	for err == nil {
		var t *pb.ListTeamsResponse
		if t, err = stream.Recv(); err == nil {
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
