// Package host puts a contest on a daemon: it settles the addresses and the
// certificate, keeps the instructor's ticket, and serves the pages.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/contest/certificate"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/web"
	"github.com/fallible/fallible/server/whole"
)

// DefaultWebPort is that of the pages, unless [Options.Web] names another.
const DefaultWebPort = "7480"

// Options say how a contest presents itself. Only Ticket is required.
type Options struct {
	// Web is where the pages listen, and Pages their URL if a proxy stands before them.
	Web, Pages string
	// Advertise is the host, or the host and port, that tickets name.
	Advertise string
	// Certificate and Key are PEM files, and Ticket is the file for the instructor's ticket.
	Certificate, Key, Ticket string
	Adversaries              adversary.Catalog
}

// A Host is a contest that is ready to be served.
type Host struct {
	*contest.Contest
	Instructor ticket.Ticket

	options contest.Options
	pages   net.Listener
}

// Listen takes the pages' port, for a daemon that will listen at an address. The caller closes it.
func (o Options) Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen wants HOST:PORT: %w", err)
	}
	if port != "0" {
		port = DefaultWebPort
	}
	l, err := net.Listen("tcp", cmp.Or(o.Web, net.JoinHostPort(host, port)))
	if err != nil {
		return nil, fmt.Errorf("--web: %w", err)
	}
	return l, nil
}

// Open has the daemon of config serve the contest that a store holds, or a new one.
func (o Options) Open(ctx context.Context, s store.Store, file *course.Course, config *daemon.Config, pages net.Listener) (_ *Host, err error) {
	h := &Host{options: contest.Options{Adversaries: o.Adversaries, Log: config.Log}, pages: pages}
	if h.options.Identity, err = o.identity(); err != nil {
		return nil, err
	}
	if h.options.Address, h.options.Pages, err = o.addresses(config.Listener.Addr().(*net.TCPAddr), pages.Addr().(*net.TCPAddr)); err != nil {
		return nil, err
	}
	if h.Contest, err = contest.Open(ctx, s, file, h.options); err != nil {
		return nil, err
	}
	h.Configure(config)
	h.Instructor, err = o.keepTicket(ctx, h.Contest)
	return h, err
}

// ServePages does so until ctx ends.
func (h *Host) ServePages(ctx context.Context) error {
	return web.Serve(ctx, h.pages, h.Contest, h.options.Log)
}

// Announce tells the instructor where the contest can be reached.
func (h *Host) Announce(w io.Writer) {
	fmt.Fprintf(w, "scoreboard at %s/\n", h.options.Pages)
	if pages := h.pages.Addr().(*net.TCPAddr); pages.IP.IsUnspecified() {
		fmt.Fprintf(w, "and on this machine, with no certificate warning, at http://localhost:%d/\n", pages.Port)
	}
	if host, port, _ := net.SplitHostPort(h.Address()); IsLoopback(host) {
		fmt.Fprintf(w, "only this machine can connect; for a class, start with --listen :%s\n", port)
	} else {
		fmt.Fprintf(w, "tickets will name %s; if teams cannot reach that, start with --advertise HOST\n", h.Address())
	}
}

func (o Options) identity() (*certificate.Identity, error) {
	if o.Certificate == "" {
		return nil, nil
	}
	chain, err := os.ReadFile(o.Certificate)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert: %w", err)
	}
	key, err := os.ReadFile(o.Key)
	if err != nil {
		return nil, fmt.Errorf("--tls-key: %w", err)
	}
	identity, err := certificate.Parse(chain, key, time.Now())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Certificate, err)
	}
	return identity, nil
}

// addresses returns where teams are to look for the contest, and for its pages.
func (o Options) addresses(calls, pages *net.TCPAddr) (address, pagesURL string, err error) {
	host, port, err := net.SplitHostPort(o.Advertise)
	if err != nil {
		host, port = strings.Trim(o.Advertise, "[]"), strconv.Itoa(calls.Port)
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || strings.ContainsAny(o.Advertise, "/ ") {
		return "", "", fmt.Errorf("--advertise wants HOST or HOST:PORT, not %q", o.Advertise)
	}
	address = net.JoinHostPort(cmp.Or(host, reachable(calls.IP)), port)
	if o.Pages != "" {
		if u, err := url.Parse(o.Pages); err != nil || u.Host == "" || strings.ContainsAny(o.Pages, "?#") {
			return "", "", fmt.Errorf("--web-url wants a URL such as https://example.org/contest, not %q", o.Pages)
		}
		return address, strings.TrimRight(o.Pages, "/"), nil
	}
	if host == "" || pages.IP.IsLoopback() {
		host = reachable(pages.IP)
	}
	u := url.URL{Scheme: "https", Host: net.JoinHostPort(host, strconv.Itoa(pages.Port))}
	if IsLoopback(host) {
		u.Scheme = "http"
	}
	return address, u.String(), nil
}

// IsLoopback reports whether only this machine can reach a host.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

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
func (o Options) keepTicket(ctx context.Context, c *contest.Contest) (ticket.Ticket, error) {
	old, err := ticket.Read(o.Ticket)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return old, fmt.Errorf("%w; remove it to get a new one", err)
	}
	t, err := c.InstructorTicket(ctx, old)
	if wire.Reason(err) == wire.BadTicket {
		return t, fmt.Errorf("%s: %w; remove it to get a new one, or name another file with --instructor-ticket", o.Ticket, err)
	} else if err != nil || t == old {
		return t, err
	}
	if err := whole.WriteFile(o.Ticket, t.Bytes(), 0o600); err != nil {
		return t, fmt.Errorf("--instructor-ticket: %w", err)
	}
	return t, nil
}
