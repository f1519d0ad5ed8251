package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/host"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/store"
)

const instructorTicket = "instructor.ticket"

type hostFlags struct {
	set *pflag.FlagSet
	host.Options
}

func addHostFlags(cmd *cobra.Command) *hostFlags {
	f := &hostFlags{set: pflag.NewFlagSet("contest", pflag.ContinueOnError)}
	f.set.SortFlags = false
	f.set.StringVar(&f.Web, "web", "", "contest: the `address` for its pages (default the host of --listen, port "+host.DefaultWebPort+")")
	f.set.StringVar(&f.Advertise, "advertise", "", "contest: the `host` or host:port to put in tickets (default this machine's address)")
	f.set.StringVar(&f.Pages, "web-url", "", "contest: the `URL` of its pages, if they are behind a proxy")
	f.set.StringVar(&f.Certificate, "tls-cert", "", "contest: present the certificate in this PEM `file` (default one that it makes)")
	f.set.StringVar(&f.Key, "tls-key", "", "contest: the `file` with that certificate's key")
	f.set.StringVar(&f.Ticket, "instructor-ticket", instructorTicket, "contest: write the instructor's ticket to this `file`")
	cmd.Flags().AddFlagSet(f.set)
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return f
}

func isContestFile(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// check refuses a flag of serve that would have no effect on what is served.
func (f *hostFlags) check(cmd *cobra.Command, served string) (err error) {
	common := []string{"data", "listen", "metrics", "log-level", "log-json", "public", "attached"}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch own := f.set.Lookup(flag.Name) != nil; {
		case own && !isContestFile(served):
			err = fmt.Errorf("--%s is for a contest, whose file ends in .yaml", flag.Name)
		case !own && isContestFile(served) && !slices.Contains(common, flag.Name):
			err = fmt.Errorf("--%s does not apply to a contest, whose rules and limits are in %s", flag.Name, served)
		}
	})
	return err
}

func (f *hostFlags) serveFile(ctx context.Context, where *daemonFlags, path string) error {
	file, err := course.Load(path, where.app.Adversaries)
	if err != nil {
		return err
	} else if err := file.Ready(); err != nil {
		return err
	}
	return f.serve(ctx, where, file, func(_ context.Context, h *host.Host) error {
		if h.Founded() {
			fmt.Fprintf(where.app.stdout, "this is a new contest, with no teams yet, in %s; to go on with another, give its --data\n", store.Describe(where.location()))
		}
		fmt.Fprintf(where.app.stdout, "the instructor's ticket is in %s; enrol teams with 'fallible contest enrol ROSTER.csv'\n", f.Ticket)
		return nil
	})
}

// serve runs a contest until ctx ends, and calls then once it can be reached.
func (f *hostFlags) serve(ctx context.Context, where *daemonFlags, file *course.Course, then func(context.Context, *host.Host) error) error {
	f.Adversaries = where.app.Adversaries
	pages, err := f.Listen(where.listen)
	if err != nil {
		return err
	}
	defer pages.Close()
	return where.serve(ctx, func(s store.Store, config *daemon.Config) error {
		h, err := f.Open(ctx, s, file, config, pages)
		if err != nil {
			return err
		}
		where.alongside = append(where.alongside, h.ServePages, func(ctx context.Context) error {
			h.Announce(where.app.stdout)
			return then(ctx, h)
		})
		return nil
	})
}
