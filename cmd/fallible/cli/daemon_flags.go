package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/store"
)

const (
	defaultData = "fallible-data"
	// dataVariable keeps a database's password off the command line.
	dataVariable = "FALLIBLE_DATA"
)

// daemonFlags say where a daemon keeps its data, listens and logs.
type daemonFlags struct {
	app                   *app
	data, listen, metrics string
	level                 slog.Level
	json, attached        bool
	// alongside runs from when the daemon listens until it stops, and stops it by failing.
	alongside []func(context.Context) error
}

func addDaemonFlags(app *app, cmd *cobra.Command) *daemonFlags {
	f, set := &daemonFlags{app: app}, cmd.Flags()
	set.StringVar(&f.data, "data", "", "keep lessons in this `folder` or postgres:// URL (default $"+dataVariable+", or "+defaultData+")")
	set.StringVar(&f.listen, "listen", defaultAddress, "the `address` to serve on; port 0 takes a free one")
	set.StringVar(&f.metrics, "metrics", "", "serve Prometheus metrics at http://`ADDRESS`/metrics")
	set.TextVar(&f.level, "log-level", slog.LevelInfo, "the least `level` to log: debug (every call), info, warn or error")
	set.BoolVar(&f.json, "log-json", false, "write the log as JSON lines")
	set.BoolVar(&f.attached, "attached", false, "stop when standard input closes, and so with the program that started it")
	suggest(cmd, "log-level", "debug", "info", "warn", "error")
	return f
}

func (f *daemonFlags) location() string { return cmp.Or(f.data, os.Getenv(dataVariable), defaultData) }

func (f *daemonFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.level}
	if f.json {
		return slog.New(slog.NewJSONHandler(f.app.stderr, options))
	}
	return slog.New(slog.NewTextHandler(f.app.stderr, options))
}

// serve runs a daemon until ctx ends. It opens the store and the listeners, and
// lets complete fill in the rest of the configuration.
func (f *daemonFlags) serve(ctx context.Context, complete func(store.Store, *daemon.Config) error) (err error) {
	// A daemon outlives the reader of its log. Ignoring the signal would pass on to child processes.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	s, err := store.Open(ctx, f.location())
	if _, unreachable := errors.AsType[*net.OpError](err); unreachable {
		return failure{err}
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	c := daemon.Config{Log: f.logger()}
	if c.Listener, err = net.Listen("tcp", f.listen); err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer c.Listener.Close()
	if f.metrics != "" {
		if c.Metrics, err = net.Listen("tcp", f.metrics); err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		defer c.Metrics.Close()
	}
	if err := complete(s, &c); err != nil {
		return err
	}
	fmt.Fprintln(f.app.stdout, "listening on", c.Listener.Addr())
	if c.Metrics != nil {
		fmt.Fprintf(f.app.stdout, "metrics at http://%s/metrics\n", c.Metrics.Addr())
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if f.attached {
		go func() { _, _ = io.Copy(io.Discard, f.app.stdin); stop() }()
	}
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return daemon.Serve(ctx, c) })
	for _, task := range f.alongside {
		tasks.Go(func() error { return task(ctx) })
	}
	return failed(tasks.Wait())
}
