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
	"sync"
	"unicode"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/gradebook"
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

// Find pairs each folder in dir with the team whose ticket is named like it, in any
// case. It takes only the named teams, if there are any. The notes say what it leaves out.
func Find(ctx context.Context, conn grpc.ClientConnInterface, dir string, named ...string) (found []Submission, notes []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	teams, err := choose(ctx, conn, named)
	if err != nil {
		return nil, nil, err
	}
	hasFolder := map[*pb.Team]bool{}
	for _, entry := range entries {
		name := norm.NFC.String(entry.Name()) // macOS takes letters apart
		i := slices.IndexFunc(teams, func(t *pb.Team) bool { return strings.EqualFold(t.GetFileName(), name) })
		switch {
		case strings.HasPrefix(name, "."), i < 0 && len(named) > 0:
		case i < 0 || !entry.IsDir(): // a link could lead anywhere
			notes = append(notes, fmt.Sprintf("%q is left out, as it is no folder named like a ticket", name))
		case teams[i].GetWithdrawn():
			notes = append(notes, fmt.Sprintf("%q is left out, as all have left that team: name it like the ticket that they have now", name))
		case hasFolder[teams[i]]:
			return nil, nil, fmt.Errorf("%s has two folders for %s", dir, teams[i].GetName())
		default:
			hasFolder[teams[i]] = true
			found = append(found, Submission{teams[i], filepath.Join(dir, entry.Name())})
		}
	}
	for _, t := range teams {
		if !hasFolder[t] && !t.GetReference() && !t.GetWithdrawn() {
			notes = append(notes, fmt.Sprintf("there is no folder %s for %s", t.GetFileName(), t.GetName()))
		}
	}
	if len(found) == 0 {
		return nil, notes, fmt.Errorf("%s has no team's folder", dir)
	}
	return found, notes, nil
}

// choose returns the named teams, or else all.
func choose(ctx context.Context, conn grpc.ClientConnInterface, named []string) (teams []*pb.Team, err error) {
	wanted := map[string]bool{}
	for _, name := range named {
		reply, err := pb.NewContestServiceClient(conn).GetTeam(ctx, &pb.GetTeamRequest{Team: name})
		if err != nil {
			return nil, err
		}
		wanted[reply.GetTeam().GetFileName()] = true
	}
	all, err := gradebook.Teams(ctx, conn)
	for _, entry := range all {
		if len(named) == 0 || wanted[entry.GetTeam().GetFileName()] {
			teams = append(teams, entry.GetTeam())
		}
	}
	return teams, err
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

// String gives the run's points and its errors, on lines of their own.
func (r Result) String() string {
	text := fmt.Sprintf("%.3f points%s\n", r.Run.GetPoints(), attempt.Lateness(r.Run))
	if p := r.Progress; p.GetPoints() != r.Run.GetPoints() {
		text += fmt.Sprintf("    attempt %d counts instead, with %.3f points, unless you void it\n", p.GetCountedAttempt(), p.GetPoints())
	}
	return text + attempt.Errors(r.Run)
}

// GradeAll grades so many submissions at a time, and tells each outcome to report, one
// at a time. It goes on past a team that cannot be graded, and fails at the end.
func (g Grader) GradeAll(ctx context.Context, submissions []Submission, jobs int, report func(Submission, Result, error)) error {
	var running errgroup.Group
	var reporting sync.Mutex
	running.SetLimit(jobs)
	for _, s := range submissions {
		running.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			r, err := g.Grade(ctx, s)
			reporting.Lock()
			defer reporting.Unlock()
			report(s, r, err)
			return err
		})
	}
	if running.Wait() != nil {
		return errors.New("some teams were not graded, and keep the points that they had")
	}
	return nil
}

// Grade plays an attempt with a team's program. A lesson in which the program fails
// is lost. After an error, which is never the program's, nothing counts.
func (g Grader) Grade(ctx context.Context, s Submission) (Result, error) {
	instructor, team := pb.NewInstructorServiceClient(g.Conn), s.Team.GetFileName()+".ticket"
	started, err := instructor.StartRun(ctx, &pb.StartRunRequest{Team: team, Challenge: g.Challenge, RequestId: rand.Text(), HandInTime: g.HandedIn})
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
	credited, err := instructor.FinishRun(ctx, &pb.FinishRunRequest{Team: team, Challenge: g.Challenge, Number: number, Errors: told})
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
	w := &supervisor{Limits: g.Limits, lesson: lesson, cmd: cmd}
	r, err := play.Lesson(ctx, lesson, catalog.Method{Learn: w.learn}, 0)
	err = cmp.Or(err, w.outage)
	if err != nil || r.Solved {
		return "", err
	}
	trouble = cmp.Or(r.Failure, errors.New("not solved")).Error()
	for line := range strings.Lines(w.tail.String()) {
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
