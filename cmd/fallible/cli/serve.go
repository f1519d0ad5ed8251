package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/service"
	"github.com/fallible/fallible/server/store"
)

func newServe(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve TARGET|CONTEST.yaml",
		Short: "Run a teacher for learners in other processes",
		Long: `Hide a target behind a gRPC teacher. Every reply is on disk before it is sent, so
lessons survive a crash, and keep the target and rules that they opened with.
Given a contest's file, run that contest: see 'fallible contest'.

` + targetHelp + "\n\n" + programHelp,
		Example: `  fallible serve plant.xml --oracle mmq:lies=3,adversary=boundary
  fallible serve mdnf:n=64,terms=16,width=5 --oracle imq:p=0.5 --data lessons --listen 127.0.0.1:7500
  fallible serve mdnf:n=64,terms=16,width=5 --data postgres://fallible@db/fallible --listen :7400 --public
  fallible serve contest.yaml --listen :7400
  fallible serve --switches flags.txt -- ./test.sh`,
	}
	teacher, where, open := addTeacherFlags(app, cmd), addDaemonFlags(app, cmd), addOpenFlags(cmd)
	hosting := addHostFlags(cmd)
	teacher.program = addProgramFlags(cmd)
	cmd.Args = teacher.program.arguments
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var target string // none for a program
		if !teacher.program.given() {
			target = args[0]
		}
		if err := hosting.check(cmd, target); err != nil {
			return err
		} else if isContestFile(target) {
			return hosting.serveFile(cmd.Context(), where, target)
		}
		if teacher.program.given() {
			subject, err := teacher.program.subject(app, args)
			if err != nil {
				return err
			}
			defer subject.stop()
			teacher.challenge.Program = &subject.Program
		}
		recipe, err := teacher.compile(app, target)
		if err != nil {
			return err
		}
		return open.serve(cmd.Context(), teacher, where, recipe)
	}
	return cmd
}

// openFlags bound what an open teacher, which asks for no ticket, does for its callers.
type openFlags struct {
	public     bool
	maxOpen    int
	lifetime   time.Duration
	workLimit  time.Duration
	mebibytes  int
	callsLimit int
}

// publicRate is well above what a learner manages across a network, one call at a time.
const publicRate = 5000

func addOpenFlags(cmd *cobra.Command) *openFlags {
	f, set := new(openFlags), cmd.Flags()
	set.BoolVar(&f.public, "public", false, "allow an address off loopback, though there are no tickets and no TLS")
	set.IntVar(&f.maxOpen, "max-lessons", 10_000, "keep at most `N` lessons open; 0 for no limit")
	set.DurationVar(&f.lifetime, "lesson-lifetime", 7*24*time.Hour, "expire a lesson after this `time`; 0 for never")
	set.IntVar(&f.mebibytes, "lesson-storage", 1024, "let a lesson's queries take this many `MiB`; 0 for no limit")
	set.DurationVar(&f.workLimit, "work-limit", lessons.DefaultWorkLimit, "answer undecided to an EQ that takes longer than this `time`")
	set.IntVar(&f.callsLimit, "rate-limit", 0, fmt.Sprintf("allow each host `N` calls a second (default %d with --public, else no limit)", publicRate))
	return f
}

func (f *openFlags) check(listen string) error {
	address, err := net.ResolveTCPAddr("tcp", listen)
	switch {
	case err != nil:
		return fmt.Errorf("--listen wants HOST:PORT: %w", err)
	case !address.IP.IsLoopback() && !f.public:
		return fmt.Errorf("%q can be reached from other machines, and this teacher has no tickets and no TLS: add --public to allow that, or serve a contest", listen)
	case f.maxOpen < 0 || f.lifetime < 0 || f.mebibytes < 0 || f.callsLimit < 0:
		return errors.New("--max-lessons, --lesson-lifetime, --lesson-storage and --rate-limit cannot be negative")
	case f.workLimit <= 0:
		return errors.New("--work-limit must be more than 0")
	}
	return nil
}

func (f *openFlags) serve(ctx context.Context, teacher *teacherFlags, where *daemonFlags, recipe *challenge.Recipe) error {
	if err := f.check(where.listen); err != nil {
		return err
	}
	options := service.Options{
		Recipes:  []*challenge.Recipe{recipe},
		MaxOpen:  f.maxOpen,
		Lifetime: f.lifetime,
		MaxBytes: min(f.mebibytes, 1<<30) << 20,
	}
	if teacher.set.Changed("seed") {
		options.Seed = &teacher.seed
	}
	if f.public && f.callsLimit == 0 {
		f.callsLimit = publicRate
	}
	return where.serve(ctx, func(s store.Store, c *daemon.Config) error {
		if held, err := contest.In(ctx, s); err != nil {
			return err
		} else if held {
			return fmt.Errorf("%s holds a contest, whose lessons need tickets: serve its file, or give this teacher other --data", store.Describe(where.location()))
		}
		if recipe.Rules.Output != "" {
			c.Log.Info("the target is one output of its file", "output", recipe.Rules.Output)
		}
		c.Book = lessons.New(s, lessons.Options{Adversaries: recipe.Adversaries, Program: recipe.Program, Work: lessons.Gate(f.workLimit), Log: c.Log})
		c.Register = func(r grpc.ServiceRegistrar) { pb.RegisterTeacherServiceServer(r, service.New(c.Book, options)) }
		if f.callsLimit > 0 {
			c.Unary = append(c.Unary, daemon.PerHost(f.callsLimit).Intercept)
		}
		return nil
	})
}
