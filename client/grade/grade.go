// Package grade runs the programs that teams have handed in, each in a sandbox and
// on fresh targets, and credits the teams.
package grade

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/client/sandbox"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// A Submission is a team's folder.
type Submission struct {
	Team   *pb.Team
	Folder string
}

// Match pairs each folder in dir with the team whose ticket is named like it, in
// any case. The strays are all else in dir, but hidden files.
func Match(dir string, teams []*pb.ListTeamsResponse) (found []Submission, strays []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		name := norm.NFC.String(entry.Name()) // macOS takes letters apart
		i := slices.IndexFunc(teams, func(t *pb.ListTeamsResponse) bool { return strings.EqualFold(t.GetTeam().GetFileName(), name) })
		switch {
		case strings.HasPrefix(name, "."):
		case i < 0 || !entry.IsDir(): // a link could lead anywhere
			strays = append(strays, name)
		case slices.ContainsFunc(found, func(s Submission) bool { return s.Team == teams[i].GetTeam() }):
			return nil, nil, fmt.Errorf("%s has two folders for %s", dir, teams[i].GetTeam().GetName())
		default:
			found = append(found, Submission{teams[i].GetTeam(), filepath.Join(dir, entry.Name())})
		}
	}
	return found, strays, nil
}

// A Grader runs submissions on one challenge. It is safe for concurrent use.
type Grader struct {
	// Conn has the instructor's ticket.
	Conn      grpc.ClientConnInterface
	Challenge string
	Sandbox   *sandbox.Sandbox
	Limits    Limits
	// HandedIn is nil for programs that came on time.
	HandedIn *timestamppb.Timestamp
}

// maxErrors is the most that the contest keeps of a run's errors.
const maxErrors = 16 << 10

// A Result is a run, and the team's progress after it. There, another attempt may count.
type Result struct {
	Run      *pb.Attempt
	Progress *pb.Progress
}

// Grade plays an attempt with a team's program. A lesson in which the program fails
// is lost. After an error, which is never the program's, nothing counts.
func (g Grader) Grade(ctx context.Context, s Submission) (Result, error) {
	office, team := pb.NewInstructorServiceClient(g.Conn), s.Team.GetFileName()+".ticket"
	started, err := office.StartRun(ctx, &pb.StartRunRequest{Team: team, Challenge: g.Challenge, RequestId: rand.Text(), HandInTime: g.HandedIn})
	if err != nil {
		return Result{}, err
	}
	var told, previous string
	err = attempt.Play(ctx, g.Conn, started.GetAttempt(), func(i int, lesson *client.Lesson) error {
		trouble, err := g.play(ctx, lesson, s.Folder)
		if trouble != "" && trouble == previous {
			told += fmt.Sprintf("lesson %d: the same\n", i+1)
		} else if trouble != "" {
			told += fmt.Sprintf("lesson %d: %s\n", i+1, trouble)
		}
		previous = trouble
		return err
	})
	if err != nil {
		return Result{}, err
	}
	number := started.GetAttempt().GetNumber()
	told = strings.ToValidUTF8(told[:min(len(told), maxErrors)], "")
	credited, err := office.FinishRun(ctx, &pb.FinishRunRequest{Team: team, Challenge: g.Challenge, Number: number, Errors: told})
	if err != nil {
		return Result{}, err
	}
	progress := attempt.ProgressAt(credited.GetTeam(), g.Challenge)
	return Result{progress.GetAttempts()[number-1], progress}, nil
}

// play ends a lesson, and says what went wrong unless it is solved.
func (g Grader) play(ctx context.Context, lesson *client.Lesson, folder string) (trouble string, err error) {
	cmd, done, err := g.Sandbox.Command(folder)
	if err != nil {
		return "", err
	}
	defer done()
	w := &warden{Limits: g.Limits, lesson: lesson, cmd: cmd}
	r, err := play.Lesson(ctx, lesson, catalog.Method{Learn: w.learn}, 0)
	err = cmp.Or(err, w.outage)
	if err != nil || r.Solved {
		return "", err
	}
	trouble = cmp.Or(r.Failure, errors.New("not solved")).Error()
	for line := range strings.Lines(string(w.tail)) {
		trouble += "\n  " + strings.TrimRight(line, "\r\n")
	}
	return printable(trouble), lesson.Finish(ctx, nil)
}

// printable keeps a program's words from steering the terminal that shows them.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
