package contest_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/contesttest"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/store"
)

const (
	freeze = 90 * time.Minute
	end    = 120 * time.Minute
)

func trial(t *testing.T) *contesttest.Server {
	return contesttest.New(t, store.NewMemory(), contesttest.File)
}

// edited returns the trial's file with each old text replaced by the new one after it.
func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(contesttest.File) }

// ok returns a reply, and ends the test at an error.
func ok[T any](reply T, err error) T {
	if err != nil {
		panic(err)
	}
	return reply
}

// refusal returns the reason for which a call was refused, or 0.
func refusal(_ any, err error) pb.ErrorReason { return wire.Reason(err) }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// standings returns the board as a caller sees it, a little later than any before.
func standings(t *testing.T, s *contesttest.Server, c *contesttest.Client) string {
	s.Advance(2 * time.Second)
	var rows []string
	for _, row := range ok(c.GetStandings(t.Context(), new(pb.GetStandingsRequest))).GetTeams() {
		rows = append(rows, fmt.Sprint(row.GetRank(), " ", row.GetName(), " ", row.GetPoints()))
	}
	return strings.Join(rows, ", ")
}

func points(bits ...int) (points []*pb.Point) {
	for _, b := range bits {
		points = append(points, &pb.Point{Kind: &pb.Point_Assignment{Assignment: fmt.Sprintf("%016b", b)}})
	}
	return points
}

func update(t *testing.T, s *contesttest.Server, file string) (string, error) {
	reply, err := s.Instructor.UpdateContest(t.Context(), &pb.UpdateContestRequest{Name: "new.yaml", Content: []byte(file)})
	return strings.Join(reply.GetChanges(), "; "), err
}

func TestUpdate(t *testing.T) {
	s := trial(t)
	ash := s.Team("Ash")
	ash.Solve(ash.Attempt("plain", 1)...)
	s.At(time.Hour)
	for file, want := range map[string]string{
		edited("par: 9", "par: 10"):                        "new.yaml: line 14: par: changing it from 9 would alter results",
		edited("attempts: 2", "attempts: 1"):               "line 13: attempts: changing it from 2",
		edited("budget: 100", "budget: 101"):               "line 11: budget",
		edited("name: plain", "name: other"):               "plain cannot be removed or renamed",
		edited("10:00", "10:01"):                           "line 2: start: it cannot move later",
		edited("12:00", "10:30", "11:30", "10:20"):         "line 4: end: it cannot move into the past",
		edited("x1&x2 | x3", "/somewhere/on/its/disk.pla"): "line 7: target: /somewhere/on/its/disk.pla: file does not exist",
	} {
		if _, err := update(t, s, file); wire.Reason(err) != wire.BadRequest || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	file := edited("12:00", "13:00", "attempts: 2", "attempts: 3", "lies=4", "lies=5") +
		"  - {name: more, target: 'dfa:states=9', budget: 9, par: 5, lessons: 1}\n"
	expect(t, "changes", ok(update(t, s, file)),
		"end is now 2030-05-17 13:00 +00:00; the freeze now lasts 1h30m instead of 30m, unless you move it too; "+
			"plain: attempts is now 3; liar: oracle is now mmq:lies=5; more is added")
	s.At(end + time.Minute)
	ash.Solve(ash.Attempt("more", 1)...)
	expect(t, "standings", standings(t, s, s.Instructor), "1 Ash 188.333") // 100 × (2 + 9/10) / 3 + 100 × (1 + 5/6) / 2

	stale := s.Replica(s.Book.Store(), contesttest.File)
	expect(t, "challenges after a restart with the first file", len(ok(stale.Board(t.Context())).Course.Challenges), 4)
	unfair := ok(course.Parse(course.Source{Text: []byte(strings.Replace(file, "par: 9", "par: 8", 1))}, adversary.Catalog{}))
	if _, err := contest.Open(t.Context(), s.Book.Store(), unfair, contest.Options{}); err == nil || !strings.Contains(err.Error(), "would alter results") {
		t.Errorf("a restart with another par: got %v", err)
	}
}

func TestReferenceTeams(t *testing.T) {
	s := trial(t)
	s.At(-time.Hour)
	reference := s.Enrol(&pb.EnrolRequest{Rows: []*pb.RosterRow{{Team: "Built-in"}}, Reference: true})[0]
	s.Team("Ash")
	for number := range uint32(3) { // more than a team has, and before the start
		reference.Solve(reference.Attempt("plain", number+1)...)
	}
	expect(t, "standings", standings(t, s, reference), "0 Built-in 96.667, 1 Ash 0")
	ok(update(t, s, edited("terms=4", "terms=5")))
	expect(t, "standings after tuning", standings(t, s, reference), "0 Built-in 0, 1 Ash 0")
	s.At(2 * end)
	reference.Solve(reference.Attempt("plain", 4)...)
	expect(t, "standings after a rerun", standings(t, s, reference), "0 Built-in 96.667, 1 Ash 0")

	joining := &pb.EnrolRequest{Rows: []*pb.RosterRow{{Team: "built-in", Member: &pb.Member{Name: "Elm"}}}}
	expect(t, "a student joining it", refusal(s.Instructor.Enrol(t.Context(), joining)), wire.BadRequest)
}

func TestTokensAreNotStored(t *testing.T) {
	s := trial(t)
	ash := s.Team("Ash")
	ash.Solve(ash.Practise("plain"))
	var stored []byte
	for _, log := range ok(s.Book.Store().Logs(t.Context(), "")) {
		stored = append(stored, bytes.Join(ok(s.Book.Store().Read(t.Context(), log, 0)), nil)...)
	}
	expect(t, "the team's name is stored", bytes.Contains(stored, []byte("Ash")), true)
	for _, holder := range []*contesttest.Client{ash, s.Instructor} {
		expect(t, holder.Ticket.Team+"'s token is stored", bytes.Contains(stored, []byte(holder.Ticket.Token)), false)
	}
}

func TestTicketsOutliveARestartAtAnotherAddress(t *testing.T) {
	first := trial(t)
	ash := first.Team("Ash")
	ash.Solve(ash.Attempt("liar", 1)...)
	s := first.Replica(first.Book.Store(), contesttest.File)
	expect(t, "standings", standings(t, s, s.Dial(ash.Ticket)), "1 Ash 150")

	kept := ok(s.InstructorTicket(t.Context(), first.Instructor.Ticket))
	expect(t, "the instructor's token", kept.Token, first.Instructor.Ticket.Token)
	expect(t, "its address", kept.Address, s.Address())
	expect(t, "a team's ticket as the instructor's", refusal(s.InstructorTicket(t.Context(), ash.Ticket)), wire.BadTicket)

	request := &pb.ReissueTicketRequest{Holder: &pb.ReissueTicketRequest_Instructor{Instructor: true}}
	fresh := s.Dial(ok(ticket.Parse(ok(s.Instructor.ReissueTicket(t.Context(), request)).GetTicket().GetContent())))
	for holder, want := range map[*contesttest.Client]pb.ErrorReason{fresh: 0, s.Instructor: wire.BadTicket, s.Dial(kept): wire.BadTicket} {
		expect(t, "after a reissue", refusal(holder.GetStandings(t.Context(), new(pb.GetStandingsRequest))), want)
	}
}
