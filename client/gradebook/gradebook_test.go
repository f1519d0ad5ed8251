package gradebook

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/fallible/fallible/proto/fallible/v1"
)

func TestGrades(t *testing.T) {
	team := func(t *pb.Team, first, second *pb.Progress) *pb.ListTeamsResponse {
		first.Challenge, first.Weight, second.Challenge, second.Weight = "first", 1, "second", 3
		t.Progress = []*pb.Progress{first, second}
		return &pb.ListTeamsResponse{Team: t}
	}
	played := func() *pb.Progress { return &pb.Progress{Points: 80, CountedAttempt: 1} }
	teams := []*pb.ListTeamsResponse{
		team(new(pb.Team), played(), new(pb.Progress)),
		team(new(pb.Team), new(pb.Progress), new(pb.Progress)),
		team(&pb.Team{Disqualified: true}, played(), new(pb.Progress)),
		team(&pb.Team{Reference: true}, played(), played()),
	}
	for challenges, want := range map[string]string{
		"":             "no team has an attempt at second",
		"third":        "must name a graded one",
		"first":        "20 false, 0 true, 0 false",
		"first second": "5 false, 0 true, 0 false",
	} {
		grades, err := Scale{Max: 20, Full: 80, Challenges: strings.Fields(challenges)}.Grades(teams)
		got := fmt.Sprint(err)
		for _, g := range grades {
			got += fmt.Sprintf(", %v %v", g.Value, g.Absent)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", challenges, got, want)
		}
	}
}
