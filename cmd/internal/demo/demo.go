// Package demo has the built-in learners play a contest, as teams with tickets.
package demo

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/client/attempt"
	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/internal/tickets"
	"github.com/fallible/fallible/learners/catalog"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/whole"
)

// A team plays each challenge with the first of its learners that fits.
type team struct {
	name, wrapper string
	learners      []string
}

var teams = []team{
	{"Thrifty (auto)", "auto", []string{"auto"}},
	{"Menders (repair)", "repair", []string{"angluin", "kv"}},
	{"Generalists (cdnf, lstar)", "repair", []string{"cdnf", "lstar"}},
	{"Splitters (split)", "split", []string{"angluin", "kv"}},
	{"Isolators (isolate)", "isolate", []string{"angluin", "kv"}},
	{"Patient (simon)", "none", []string{"simon"}},
	{"Trusting (no wrapper)", "none", []string{"angluin", "lstar"}},
}

// pause is the time between a team's attempts, so that there is something to watch.
const pause = 3 * time.Second

// Play enrols the teams, with one more whose ticket it writes to a folder, and
// returns once each has made an attempt at every challenge that it fits.
func Play(ctx context.Context, w io.Writer, c catalog.Catalog, file *course.Course, instructor ticket.Ticket, folder string) error {
	conn, err := client.Dial(instructor.Address, instructor.DialOptions()...)
	if err != nil {
		return err
	}
	defer conn.Close()
	request := &pb.EnrolRequest{Rows: []*pb.RosterRow{{Team: "You"}}}
	for _, t := range teams {
		request.Rows = append(request.Rows, &pb.RosterRow{Team: t.name})
	}
	enrolled, err := pb.NewInstructorServiceClient(conn).Enrol(ctx, request)
	if err != nil {
		return err
	}
	yours := filepath.Join(folder, "you.ticket")
	if err := whole.WriteFile(yours, enrolled.GetTickets()[0].GetContent(), 0o600); err != nil {
		return err
	}
	fmt.Fprintf(w, "join in: fallible learn --ticket %s --challenge liar\n", yours)

	playing, ctx := errgroup.WithContext(ctx)
	for i, t := range teams {
		playing.Go(func() error {
			own, err := tickets.Dial(conn, enrolled.GetTickets()[i+1])
			if err != nil {
				return err
			}
			defer own.Close()
			for _, ch := range file.Graded() {
				if err := t.play(ctx, own, c, ch); err != nil {
					return fmt.Errorf("%s on %s: %w", t.name, ch.Name, err)
				}
			}
			return nil
		})
	}
	if err := playing.Wait(); err != nil {
		return err
	}
	fmt.Fprintln(w, "every team has played; the pages stay up until you interrupt")
	return nil
}

func (t team) play(ctx context.Context, conn *grpc.ClientConn, c catalog.Catalog, ch *course.Challenge) error {
	for _, name := range t.learners {
		method, unfit := c.Choose(ch.Rules, name, t.wrapper, nil)
		if unfit != nil {
			continue
		}
		started, err := attempt.Start(ctx, conn, ch.Name, 1)
		if err != nil {
			return err
		}
		err = attempt.Play(ctx, conn, started, func(_ int, lesson *client.Lesson) error {
			_, err := play.Lesson(ctx, lesson, method, 0)
			return err
		})
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		return err
	}
	return nil
}
