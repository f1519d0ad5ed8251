package play_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/learners/monotone"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/daemon"
)

// A laterTeacher changes replies as a later version of the protocol might. An
// unknown member of a oneof reaches Go as none at all.
type laterTeacher struct {
	grpc.ClientConnInterface
	change func(reply any)
}

func (l laterTeacher) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	err := l.ClientConnInterface.Invoke(ctx, method, request, reply, options...)
	l.change(reply)
	return err
}

func on[R any](change func(R)) func(any) {
	return func(reply any) {
		if r, ok := reply.(R); ok {
			change(r)
		}
	}
}

func TestAnUnknownValueIsAnErrorInGoAndUnderExec(t *testing.T) {
	const later = 99
	// The program asks a point, guesses twice, and reads its input to the end.
	program := bridge.Program{Command: "echo ? 1&& echo ! 0&& echo ! x1&& sort", Stderr: io.Discard}
	methods := []catalog.Method{{Learner: "angluin", Learn: monotone.Angluin.Learn}, {Learner: "exec", Learn: program.Learn}}
	for want, change := range map[string]func(any){
		"the kind of domain is unknown": on(func(r *pb.OpenLessonResponse) { r.Lesson.Rules.Domain = new(pb.Domain) }),
		"Membership 99 is unknown":      on(func(r *pb.OpenLessonResponse) { r.Lesson.Rules.Membership = later }),
		"Answer 99 is unknown":          on(func(r *pb.MembershipResponse) { r.Answers[0] = later }),
		"Outcome 99 is unknown":         on(func(r *pb.EQResponse) { r.Outcome = later }),
		"LessonState 99 is unknown":     on(func(r *pb.OpenLessonResponse) { r.Lesson.State = later }),
		"this version does not know":    on(func(r *pb.GetLessonResponse) { r.Lesson.Disclosure = &pb.Disclosure{Target: new(pb.Hypothesis)} }),
	} {
		for _, method := range methods {
			recipe, err := challenge.Compile(challenge.Challenge{Target: "x1"}, challenge.Env{})
			if err != nil {
				t.Fatal(err)
			}
			conn, stop := daemon.Embedded(1, recipe)
			report, err := play.Open(t.Context(), laterTeacher{conn, change}, method, 0)
			stop()
			if err == nil {
				err = report.Failure
			}
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got the error %v, want %q", method.Learner, err, want)
			}
		}
	}
}
