package outage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/gradebook"
	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// Each folder of testdata has the database that one version wrote, and the
// replies that this version then gave. No folder is ever rewritten: see
// TestWriteFixture for how to add one.
func TestOldDataOpensWhole(t *testing.T) {
	folders := must(filepath.Glob("testdata/*"))
	if len(folders) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			copied := t.TempDir()
			if err := os.CopyFS(copied, os.DirFS(folder)); err != nil {
				t.Fatal(err)
			}
			t.Chdir(copied)
			want := strings.Split(strings.TrimSpace(string(must(os.ReadFile(repliesFile)))), "\n")
			got := replies(t)
			if len(got) < len(want) { // what later fixtures have too comes last
				t.Fatalf("the data gives %d replies, want %d", len(got), len(want))
			}
			for i, reply := range got[:len(want)] {
				old := reply.ProtoReflect().New().Interface()
				if err := protojson.Unmarshal([]byte(want[i]), old); err != nil {
					t.Fatalf("line %d: %v", i+1, err)
				} else if diff := cmp.Diff(old, reply, protocmp.Transform(), unknownTo[filepath.Base(folder)]); diff != "" {
					t.Errorf("line %d, -then +now:\n%s", i+1, diff)
				}
			}
			goOn(t)
		})
	}
}

// unknownTo leaves out the fields that have been added since a fixture was written.
var unknownTo = map[string]cmp.Options{"v1": {
	protocmp.IgnoreFields(new(pb.Disclosure), "omissions"),
	protocmp.IgnoreFields(new(pb.Team), "file_name"),
	protocmp.IgnoreFields(new(pb.Progress), "counted_attempt", "deadline", "close_time", "weight"),
}}

// The files of a fixture, beside its contest.yaml and tickets.
const (
	dataFolder  = "data"
	repliesFile = "replies.jsonl"
	// unfinished is the request id that opened a lesson which is still open.
	unfinished = "unfinished"
)

func serveOld(t *testing.T, flags ...string) *server {
	return serve(t, anyPort, append([]string{"--data", dataFolder}, flags...)...)
}

func serveContest(t *testing.T) *server {
	return serveOld(t, "contest.yaml", "--web-url", "https://example.org") // or links would have a random port
}

// serveWithoutContest serves every lesson with no ticket. An open teacher refuses a
// contest's data, so it gets a copy without the contest's log.
func serveWithoutContest(t *testing.T) *server {
	folder := filepath.Join(t.TempDir(), dataFolder)
	if err := os.CopyFS(folder, os.DirFS(dataFolder)); err != nil {
		t.Fatal(err)
	}
	s := must(store.Open(t.Context(), folder))
	if err := errors.Join(s.Delete(t.Context(), "contest"), s.Close()); err != nil {
		t.Fatal(err)
	}
	return serve(t, anyPort, "x1", "--data", folder)
}

// replies returns all that can be read from the data in the current folder: each
// lesson with its transcript, the contest as its teams and its instructor see it,
// and the runs of programs.
func replies(t *testing.T) (all []proto.Message) {
	ctx := t.Context()
	ids, runs := auditedLessons(t)
	s := serveWithoutContest(t)
	teacher := s.teacher()
	for _, id := range ids {
		lesson := must(teacher.GetLesson(ctx, &pb.GetLessonRequest{LessonId: id}))
		transcript := must(teacher.GetTranscript(ctx, &pb.GetTranscriptRequest{LessonId: id, IncludeHypotheses: true}))
		for _, e := range transcript.GetEntries() {
			repeat(t, teacher, lesson.GetLesson(), e)
		}
		all = append(all, lesson, transcript)
	}
	kill(t, s.Cmd)

	s = serveContest(t)
	for _, file := range must(filepath.Glob("tickets/*")) {
		conn := must(client.Dial(s.address, must(ticket.Read(file)).DialOptions()...))
		contest := pb.NewContestServiceClient(conn)
		all = append(all, must(contest.GetTeam(ctx, nil)), must(contest.GetStandings(ctx, nil)))
		conn.Close()
	}
	office := must(client.Dial(s.address, must(ticket.Read("instructor.ticket")).DialOptions()...))
	defer office.Close()
	for _, team := range must(gradebook.Teams(ctx, office)) {
		all = append(all, team)
	}
	kill(t, s.Cmd)
	return append(all, runs...)
}

// auditedLessons returns the ids of the stored lessons, and their runs. It checks what
// no reply shows: that their targets, lies and hypotheses still fit what was said.
func auditedLessons(t *testing.T) (ids []string, runs []proto.Message) {
	s := must(store.Open(t.Context(), dataFolder))
	defer s.Close()
	book := lessons.New(s, lessons.Options{Adversaries: adversary.Builtin()})
	for _, log := range must(s.Logs(t.Context(), lessons.LogName(""))) {
		id := strings.TrimPrefix(log, lessons.LogName(""))
		h := must(book.History(t.Context(), id))
		ids = append(ids, id)
		if h.Setup.Program == "" {
			auditSteps(t, id, h)
			continue
		}
		must(0, book.Runs(t.Context(), id, func(r teacher.Run) {
			runs = append(runs, wrapperspb.String(fmt.Sprintf("%q %q %t %q", r.Point, r.Outputs, r.Test, r.Printed)))
		}))
	}
	return ids, runs
}

func auditSteps(t *testing.T, id string, h *lessons.History) {
	for step, err := range h.Steps(t.Context()) {
		step = must(step, err)
		for j, p := range step.Points {
			if a := step.Answers[j]; a != concepts.Unanswered && (a != h.Setup.Target.Answer(p)) != slices.Contains(step.Lies, p) {
				t.Errorf("lesson %s, at cost %v: answer %d does not fit the target", id, step.Cost, j)
			}
		}
		p := step.Verdict.Counterexample
		if step.Verdict.Outcome == concepts.Different && step.False != (step.Hypothesis.Answer(p) == h.Setup.Target.Answer(p)) {
			t.Errorf("lesson %s, at cost %v: the counterexample does not fit", id, step.Cost)
		}
	}
}

// repeat makes a call of the transcript again, and expects the same reply for free.
func repeat(t *testing.T, teacher pb.TeacherServiceClient, lesson *pb.Lesson, e *pb.Entry) {
	var got, want proto.Message
	if m := e.GetMembership(); m != nil {
		ask := teacher.MQ
		switch lesson.GetRules().GetMembership() {
		case pb.Membership_MEMBERSHIP_IMQ:
			ask = teacher.IMQ
		case pb.Membership_MEMBERSHIP_LMQ:
			ask = teacher.LMQ
		case pb.Membership_MEMBERSHIP_MMQ:
			ask = teacher.MMQ
		}
		got = must(ask(t.Context(), &pb.MembershipRequest{LessonId: lesson.GetId(), Points: m.GetPoints()}))
		want = &pb.MembershipResponse{Answers: m.GetAnswers(), Traces: m.GetTraces(), Cost: lesson.GetCost()}
	} else {
		q := e.GetEquivalence()
		req := &pb.EQRequest{LessonId: lesson.GetId(), RequestId: q.GetRequestId(), Proposal: &pb.EQRequest_Hypothesis{Hypothesis: q.GetHypothesis()}}
		if q.GetAmendment() != nil {
			req.Proposal = &pb.EQRequest_Amendment{Amendment: q.GetAmendment()}
		}
		got = must(teacher.EQ(t.Context(), req))
		want = &pb.EQResponse{Outcome: q.GetOutcome(), Counterexample: q.GetCounterexample(), Trace: q.GetTrace(), Cost: e.GetCost()}
	}
	if !proto.Equal(got, want) {
		t.Errorf("lesson %s: a repeat gets %v, want %v", lesson.GetId(), got, want)
	}
}

// goOn checks that the old data takes new work.
func goOn(t *testing.T) {
	s := serveWithoutContest(t)
	id := must(s.teacher().OpenLesson(t.Context(), &pb.OpenLessonRequest{RequestId: unfinished})).GetLesson().GetId()
	lesson := []string{"--server", s.address, "--lesson", id}
	// It has told three of its five lies, and is false at all of these points.
	wantText(t, succeed(t, append([]string{"lesson", "ask", "0100", "0101", "0110"}, lesson...)...), "1\n1\n0\n")
	wantText(t, succeed(t, append([]string{"lesson", "guess", "x3&x4 | x2&x1"}, lesson...)...), "yes")
	kill(t, s.Cmd)

	s = serveContest(t)
	succeed(t, "learn", "--server", s.address, "--ticket", "tickets/owls.ticket", "--challenge", "liar", "--graded", "--yes")
}
