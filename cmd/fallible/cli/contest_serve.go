package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/certificate"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/web"
)

const (
	defaultWebPort   = "7480"
	instructorTicket = "instructor.ticket"
)

// hostFlags say how a contest presents itself.
type hostFlags struct {
	set                      *pflag.FlagSet
	web, advertise, pages    string
	certificate, key, ticket string
}

func addHostFlags(cmd *cobra.Command) *hostFlags {
	f := &hostFlags{set: pflag.NewFlagSet("contest", pflag.ContinueOnError)}
	f.set.SortFlags = false
	f.set.StringVar(&f.web, "web", "", "contest: the `address` for its pages (default the host of --listen, port "+defaultWebPort+")")
	f.set.StringVar(&f.advertise, "advertise", "", "contest: the `host` or host:port to put in tickets (default this machine's address)")
	f.set.StringVar(&f.pages, "web-url", "", "contest: the `URL` of its pages, if they are behind a proxy")
	f.set.StringVar(&f.certificate, "tls-cert", "", "contest: present the certificate in this PEM `file` (default one that it makes)")
	f.set.StringVar(&f.key, "tls-key", "", "contest: the `file` with that certificate's key")
	f.set.StringVar(&f.ticket, "instructor-ticket", instructorTicket, "contest: write the instructor's ticket to this `file`")
	cmd.Flags().AddFlagSet(f.set)
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return f
}

func isContestFile(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// check refuses a flag of serve that would have no effect on what is served.
func (f *hostFlags) check(cmd *cobra.Command, served string) (err error) {
	common := []string{"data", "listen", "metrics", "log-level", "log-json", "public"}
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
	return f.serve(ctx, where, file, func(context.Context, ticket.Ticket) error {
		fmt.Fprintf(where.app.stdout, "the instructor's ticket is in %s; enrol teams with 'fallible contest enrol ROSTER.csv'\n", f.ticket)
		return nil
	})
}

// serve runs a contest until ctx ends, and calls then once it can be reached.
func (f *hostFlags) serve(ctx context.Context, where *daemonFlags, file *course.Course, then func(ctx context.Context, instructor ticket.Ticket) error) error {
	identity, err := f.identity()
	if err != nil {
		return err
	}
	pages, err := f.listenForPages(where.listen)
	if err != nil {
		return err
	}
	defer pages.Close()
	return where.serve(ctx, func(s store.Store, config *daemon.Config) (err error) {
		o := contest.Options{Identity: identity, Adversaries: where.app.Adversaries, Log: config.Log}
		if o.Address, o.Pages, err = f.addresses(config.Listener.Addr().(*net.TCPAddr), pages.Addr().(*net.TCPAddr)); err != nil {
			return err
		}
		c, err := contest.Open(ctx, s, file, o)
		if err != nil {
			return err
		}
		c.Configure(config)
		instructor, err := f.keepTicket(ctx, c)
		where.alongside = append(where.alongside,
			func(ctx context.Context) error { return web.Serve(ctx, pages, c, config.Log) },
			func(ctx context.Context) error {
				announce(where.app, o, pages.Addr().(*net.TCPAddr))
				return then(ctx, instructor)
			})
		return err
	})
}

func (f *hostFlags) identity() (*certificate.Identity, error) {
	if f.certificate == "" {
		return nil, nil
	}
	chain, err := os.ReadFile(f.certificate)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert: %w", err)
	}
	key, err := os.ReadFile(f.key)
	if err != nil {
		return nil, fmt.Errorf("--tls-key: %w", err)
	}
	identity, err := certificate.Parse(chain, key, time.Now())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.certificate, err)
	}
	return identity, nil
}

func (f *hostFlags) listenForPages(listen string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(listen)
	if err != nil {
		return nil, fmt.Errorf("--listen wants HOST:PORT: %w", err)
	}
	if port != "0" {
		port = defaultWebPort
	}
	l, err := net.Listen("tcp", cmp.Or(f.web, net.JoinHostPort(host, port)))
	if err != nil {
		return nil, fmt.Errorf("--web: %w", err)
	}
	return l, nil
}

// addresses returns where teams are to look for the contest, and for its pages.
func (f *hostFlags) addresses(calls, pages *net.TCPAddr) (address, pagesURL string, err error) {
	host, port, err := net.SplitHostPort(f.advertise)
	if err != nil {
		host, port = strings.Trim(f.advertise, "[]"), strconv.Itoa(calls.Port)
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || strings.ContainsAny(f.advertise, "/ ") {
		return "", "", fmt.Errorf("--advertise wants HOST or HOST:PORT, not %q", f.advertise)
	}
	address = net.JoinHostPort(cmp.Or(host, reachable(calls.IP)), port)
	if f.pages != "" {
		if u, err := url.Parse(f.pages); err != nil || u.Host == "" || strings.Trim(u.Path, "/") != "" {
			return "", "", fmt.Errorf("--web-url wants a URL with no path, such as https://contest.example.org, not %q", f.pages)
		}
		return address, strings.TrimRight(f.pages, "/"), nil
	}
	if host == "" || pages.IP.IsLoopback() {
		host = reachable(pages.IP)
	}
	u := url.URL{Scheme: "https", Host: net.JoinHostPort(host, strconv.Itoa(pages.Port))}
	if isLoopback(host) {
		u.Scheme = "http"
	}
	return address, u.String(), nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// reachable returns an address at which a listener on ip can be reached: for one on
// all addresses, the first that this machine has on an IPv4 network.
func reachable(ip net.IP) string {
	if !ip.IsUnspecified() {
		return ip.String()
	}
	interfaces, _ := net.Interfaces() // failing that, there is only loopback
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, a := range addresses {
			if n, ok := a.(*net.IPNet); ok && i.Flags&net.FlagRunning != 0 && n.IP.To4() != nil && n.IP.IsGlobalUnicast() {
				return n.IP.String()
			}
		}
	}
	return "127.0.0.1"
}

// keepTicket writes the instructor's ticket, or brings the one that is there up to date.
func (f *hostFlags) keepTicket(ctx context.Context, c *contest.Contest) (ticket.Ticket, error) {
	old, err := ticket.Read(f.ticket)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return old, fmt.Errorf("%w; remove it to get a new one", err)
	}
	t, err := c.InstructorTicket(ctx, old)
	if wire.Reason(err) == wire.BadTicket {
		return t, fmt.Errorf("%s: %w; remove it to get a new one, or name another file with --instructor-ticket", f.ticket, err)
	} else if err != nil || t == old {
		return t, err
	}
	if err := t.Write(f.ticket); err != nil {
		return t, fmt.Errorf("--instructor-ticket: %w", err)
	}
	return t, nil
}

func announce(app *app, o contest.Options, pages *net.TCPAddr) {
	fmt.Fprintf(app.stdout, "scoreboard at %s/\n", o.Pages)
	if pages.IP.IsUnspecified() {
		fmt.Fprintf(app.stdout, "and on this machine, with no certificate warning, at http://localhost:%d/\n", pages.Port)
	}
	if host, port, _ := net.SplitHostPort(o.Address); isLoopback(host) {
		fmt.Fprintf(app.stdout, "only this machine can connect; for a class, start with --listen :%s\n", port)
	} else {
		fmt.Fprintf(app.stdout, "tickets will name %s; if teams cannot reach that, start with --advertise HOST\n", o.Address)
	}
}
