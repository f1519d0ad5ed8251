// Package attempt is how a team plays for points in a contest: it resumes the
// attempt that is open, and starts another only knowing what that puts at stake.
package attempt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
)

// Find returns the caller's team, and its progress at a graded challenge.
func Find(ctx context.Context, conn grpc.ClientConnInterface, challenge string) (*pb.Team, *pb.Progress, error) {
	reply, err := pb.NewContestServiceClient(conn).GetTeam(ctx, new(pb.GetTeamRequest))
	if status.Code(err) == codes.Unimplemented {
		return nil, nil, errors.New("--graded needs a contest, and this teacher runs none")
	} else if err != nil {
		return nil, nil, err
	}
	p, err := Choose(reply.GetTeam(), challenge)
	return reply.GetTeam(), p, err
}

// Choose is [ProgressAt] for a user's word, which may be empty if only one challenge is graded.
func Choose(team *pb.Team, challenge string) (*pb.Progress, error) {
	var names []string
	for _, p := range team.GetProgress() {
		if p.GetChallenge() == challenge || challenge == "" && len(team.GetProgress()) == 1 {
			return p, nil
		}
		names = append(names, p.GetChallenge())
	}
	return nil, fmt.Errorf("--challenge must name a graded one: %s", strings.Join(names, ", "))
}

// ProgressAt returns a team's progress at a challenge, or nil if that is not graded.
func ProgressAt(t *pb.Team, challenge string) *pb.Progress {
	for _, p := range t.GetProgress() {
		if p.GetChallenge() == challenge {
			return p
		}
	}
	return nil
}

// Rules returns those of a challenge, to be read before they cost an attempt.
func Rules(ctx context.Context, conn grpc.ClientConnInterface, challenge string) (concepts.Rules, error) {
	list, err := pb.NewTeacherServiceClient(conn).ListChallenges(ctx, new(pb.ListChallengesRequest))
	for _, c := range list.GetChallenges() {
		if c.GetName() == challenge {
			return wire.DecodeRules(c.GetRules())
		}
	}
	return concepts.Rules{}, cmp.Or(err, fmt.Errorf("the challenge %s has been withdrawn", challenge))
}

// Next returns the number of the attempt to play, and whether that is open already.
func Next(p *pb.Progress) (number uint32, open bool) {
	for _, a := range p.GetAttempts() {
		if a.GetOpen() && !a.GetVoided() {
			return a.GetNumber(), true
		}
	}
	return uint32(len(p.GetAttempts()) + 1), false
}

// Consent calls ask with a warning if the next attempt could lose points, and returns its error.
func Consent(p *pb.Progress, ask func(warning string) error) error {
	passed := func(t *timestamppb.Timestamp) bool { return t != nil && t.AsTime().Before(time.Now()) }
	stands := func(a *pb.Attempt) bool { return !a.GetVoided() }
	risk := "even if it does worse"
	switch _, open := Next(p); {
	case open || !slices.ContainsFunc(p.GetAttempts(), stands) || p.GetBestCounts() || p.GetAttemptsLeft() == 0:
		return nil
	case passed(p.GetCloseTime()):
		return fmt.Errorf("graded attempts ended at %s; practice is open", p.GetCloseTime().AsTime().Local().Format("2006-01-02 15:04 -07:00"))
	case passed(p.GetDeadline()):
		risk += " or loses points for being late"
	}
	return ask(fmt.Sprintf("a new attempt at %s replaces your %.3f points, %s (%s left)",
		p.GetChallenge(), p.GetPoints(), risk, show.Count(int(p.GetAttemptsLeft()), "attempt")))
}

// Start returns the attempt with that number, which starts unless it has.
func Start(ctx context.Context, conn grpc.ClientConnInterface, challenge string, number uint32) (*pb.Attempt, error) {
	reply, err := pb.NewContestServiceClient(conn).StartAttempt(ctx, &pb.StartAttemptRequest{Challenge: challenge, Number: number})
	return reply.GetAttempt(), err
}

// Play calls each with the index of each lesson that is still open, until it fails.
func Play(ctx context.Context, conn grpc.ClientConnInterface, a *pb.Attempt, each func(int, *client.Lesson) error) error {
	for i, l := range a.GetLessons() {
		lesson, err := client.Resume(ctx, conn, l.GetLessonId())
		if err == nil && lesson.Info().GetState() == pb.LessonState_LESSON_STATE_OPEN {
			err = each(i, lesson)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
