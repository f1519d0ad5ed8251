// Package web serves a contest's pages. They are read-only, need no ticket, and
// load nothing from elsewhere. All that they say of teams comes from the public
// [contest.Board], or from the one lesson to which a replay link is the key.
package web

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/web/internal/style"
)

//go:embed templates static
var files embed.FS

var (
	templates = template.Must(template.New("").Funcs(template.FuncMap{
		"count":  func(n int) string { return show.Sprintf("%d", n) },
		"points": func(x float64) string { return show.Sprintf("%.1f", x) },
		"when":   func(t time.Time) string { return strings.TrimSuffix(t.Format("Mon 2 Jan 2006, 15:04 UTCZ07:00"), "Z") },
	}).ParseFS(files, "templates/*.html"))
)

// longestPage bounds the making and sending of a page.
const longestPage = time.Minute

type site struct {
	contest *contest.Contest
	log     *slog.Logger
	cache   pageCache
}

// Serve serves the pages until ctx ends. Off loopback they need TLS.
func Serve(ctx context.Context, l net.Listener, c *contest.Contest, log *slog.Logger) error {
	server := &http.Server{
		Handler:           Handler(c, log),
		ReadHeaderTimeout: 10 * time.Second,
		WriteTimeout:      longestPage,
		IdleTimeout:       time.Minute,
		// Each browser that balks at a self-signed certificate would leave a line.
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(c.Identity().OffLoopback(l)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler returns the pages of a contest.
func Handler(c *contest.Contest, log *slog.Logger) http.Handler {
	s, mux := &site{contest: c, log: log}, http.NewServeMux()
	s.cache.latest = map[[2]string]*cachedPage{}
	mux.Handle("GET /{$}", s.public(html, scoreboardPage(false)))
	mux.Handle("GET /projector", s.public(html, scoreboardPage(true)))
	mux.Handle("GET /standings.json", s.public("application/json", standingsFeed))
	mux.Handle("GET /challenges/{name}", s.public(html, s.challengePage))
	mux.Handle("GET /replay/{lesson}/{key}", s.page(s.replay))
	mux.Handle("GET /static/live.js", http.FileServerFS(files))
	mux.Handle("GET /static/icon.svg", http.FileServerFS(files))
	mux.HandleFunc("GET /static/style.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "style.css", time.Time{}, strings.NewReader(style.Sheet))
	})
	mux.Handle("GET /replay/", s.page(refuse(wire.Errorf(wire.LessonNotFound, "the link is cut"))))
	mux.Handle("GET /", s.page(refuse(errNoPage)))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer") // a replay's address is its key
		h.Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

var errNoPage = wire.Errorf(wire.BadRequest, "no such page")

func refuse(err error) func(http.ResponseWriter, *http.Request) error {
	return func(http.ResponseWriter, *http.Request) error { return err }
}

// page shows a handler's error as a page of its own.
func (s *site) page(handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		if err == nil || r.Context().Err() != nil {
			return
		}
		status, text := http.StatusServiceUnavailable, "The contest cannot show this just now. Try again in a moment."
		switch wire.Reason(err) {
		case wire.BadRequest:
			status, text = http.StatusNotFound, "There is no page at this address. Check that the link is whole."
		case wire.ChallengeNotFound:
			status, text = http.StatusNotFound, "There is no such challenge. The instructor may have removed or renamed it."
		case wire.LessonNotFound:
			status, text = http.StatusNotFound, "There is no replay at this address. Check that the link is whole. "+
				"The oldest practice lessons are dropped as new ones come."
		case wire.NotAllowed:
			status, text = http.StatusForbidden, "Not yet: "+err.Error()+"."
		case wire.StorageUnavailable:
		default:
			s.log.Error("cannot show a page", "page", r.Pattern, "cause", err)
		}
		view := problem{frame{Title: http.StatusText(status), Root: rootFrom(r.URL.EscapedPath())}, text}
		if b, boardErr := s.contest.Board(r.Context()); boardErr == nil {
			view.frame = frameOf(b, view.Title, r.URL.EscapedPath())
		}
		view.Live = wire.Reason(err) == wire.ChallengeNotFound // it may come back
		w.Header().Set("Content-Type", html)
		w.WriteHeader(status)
		_ = templates.ExecuteTemplate(w, "problem.html", view) // nothing is left to try
	}
}

type problem struct {
	frame
	Text string
}

// A frame is what every page has around its content.
type frame struct {
	Title, Contest string
	Challenges     []string
	// Root leads from the page to the scoreboard.
	Root string
	// Live pages fetch themselves again every few seconds.
	Live bool
	// Projector says that the page fills a screen which nobody touches.
	Projector bool
}

// rootFrom returns the way from a page to the scoreboard. All links are relative, so
// that a proxy may serve the pages under any path.
func rootFrom(path string) string {
	return cmp.Or(strings.Repeat("../", strings.Count(path, "/")-1), "./")
}

const html = "text/html; charset=utf-8"
