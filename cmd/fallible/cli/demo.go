package cli

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/cmd/internal/demo"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/contest/host"
)

func newDemo(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch the built-in learners play a throwaway contest",
		Long: `Start a throwaway contest in which the built-in learners play as teams, over gRPC
and with tickets, and print the address of its scoreboard. It runs until interrupted.`,
		Args: arguments(0, 0),
	}
	where, hosting := &daemonFlags{app: app, level: slog.LevelWarn}, new(hostFlags)
	cmd.Flags().StringVar(&where.listen, "listen", defaultAddress, "the `address` to serve on; port 0 takes a free one")
	cmd.Flags().StringVar(&hosting.Web, "web", "", "the `address` for the pages (default the host of --listen, port "+host.DefaultWebPort+")")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		folder, err := os.MkdirTemp("", "fallible-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		where.data, hosting.Ticket = filepath.Join(folder, "data"), filepath.Join(folder, instructorTicket)
		file, err := course.Parse(course.Source{Name: "demo", Text: course.Starter(time.Now(), 2*time.Hour)}, app.Adversaries)
		if err != nil {
			return err
		}
		return hosting.serve(cmd.Context(), where, file, func(ctx context.Context, h *host.Host) error {
			if err := demo.Play(ctx, app.stdout, app.Catalog, file, h.Instructor, folder); ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	return cmd
}
