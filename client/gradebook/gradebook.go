// Package gradebook reads a contest's results with the instructor's ticket, and
// writes them out as sheets and transcripts.
package gradebook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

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

// A gradedLesson is one with all that it is a part of. Its number counts from 1.
type gradedLesson struct {
	*pb.GradedLesson
	team     *pb.Team
	progress *pb.Progress
	attempt  *pb.Attempt
	number   int
}

func gradedLessons(teams ...*pb.ListTeamsResponse) (all []gradedLesson) {
	for _, entry := range teams {
		for _, p := range entry.GetTeam().GetProgress() {
			for _, a := range p.GetAttempts() {
				for i, l := range a.GetLessons() {
					all = append(all, gradedLesson{l, entry.GetTeam(), p, a, i + 1})
				}
			}
		}
	}
	return all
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

// A Grade is what each member of a team has earned.
type Grade struct {
	Team  *pb.Team
	Value float64
	// Absent says that the team has no attempt that counts.
	Absent bool
}

// Grades scales the mean of each team's points, by the challenges' weights. A team
// that is disqualified has 0.
func (s Scale) Grades(teams []*pb.ListTeamsResponse) (grades []Grade, err error) {
	if err := s.check(teams); err != nil {
		return nil, err
	}
	for _, entry := range teams {
		g := Grade{Team: entry.GetTeam(), Absent: true}
		var points, weights float64
		for _, p := range g.Team.GetProgress() {
			if len(s.Challenges) == 0 || slices.Contains(s.Challenges, p.GetChallenge()) {
				points += p.GetWeight() * p.GetPoints()
				weights += p.GetWeight()
				g.Absent = g.Absent && p.GetCountedAttempt() == 0
			}
		}
		if weights == 0 {
			return nil, errors.New("those challenges have no weight")
		}
		g.Value = s.Max * min(1, points/weights/s.Full)
		if g.Team.GetDisqualified() {
			g.Value, g.Absent = 0, false
		}
		grades = append(grades, g)
	}
	return grades, nil
}

// check refuses a challenge that does not exist. Unless the challenges are named, it
// also refuses one that no team has played: next week's sheet would lower every grade.
func (s Scale) check(teams []*pb.ListTeamsResponse) error {
	if len(teams) == 0 {
		return errors.New("no one is enrolled")
	}
	first := teams[0].GetTeam()
	for _, name := range s.Challenges {
		if _, err := attempt.Choose(first, name); err != nil {
			return err
		}
	}
	var unplayed []string
	for i, p := range first.GetProgress() {
		played := func(entry *pb.ListTeamsResponse) bool {
			return !entry.GetTeam().GetReference() && entry.GetTeam().GetProgress()[i].GetCountedAttempt() > 0
		}
		if p.GetWeight() > 0 && !slices.ContainsFunc(teams, played) {
			unplayed = append(unplayed, p.GetChallenge())
		}
	}
	if len(s.Challenges) == 0 && len(unplayed) > 0 {
		return fmt.Errorf("no team has an attempt at %s: grade those first, or name the challenges that count with --challenge", strings.Join(unplayed, ", "))
	}
	return nil
}
