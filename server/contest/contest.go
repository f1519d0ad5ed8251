// Package contest runs a competition: it admits teams by their tickets, keeps each
// to its own lessons and within its limits, and grades their attempts.
//
// All that a contest knows is in its store. One log holds its file, teams, tickets,
// attempts and the instructor's rulings; a log for each team lists its practice
// lessons. No score is stored: points are computed from these and the lessons' own
// logs. So any number of replicas can serve one contest, and a copy of the store is
// a whole backup.
package contest

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/server/adversary"
	"github.com/fallible/fallible/server/contest/certificate"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/daemon"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/service"
	"github.com/fallible/fallible/server/store"
)

// Options say how one process serves a contest. None of them is stored.
type Options struct {
	// Address is the host and port for new tickets, and Pages the URL at which the
	// web pages are served.
	Address, Pages string
	// Identity is the instructor's own certificate. If nil, the contest makes one.
	Identity *certificate.Identity
	// Adversaries must have all those that the contest's file names.
	Adversaries adversary.Catalog
	// Now is the clock, and Random the source of the contest's secret and of its
	// lessons' seeds. They default to the system's.
	Now    func() time.Time
	Random func([]byte)
	Log    *slog.Logger
}

// A Contest is safe for concurrent use.
type Contest struct {
	options Options
	book    *lessons.Book
	ledger  *ledger
	secret  []byte
	founded bool

	mu    sync.Mutex
	usage map[int]*teamUsage // by team
	// ended remembers graded lessons that have ended, as those never change.
	ended map[string]lessons.Summary

	drawing sync.Mutex // held while the public board is computed
	board   *Board
}

// Open founds a contest in a store, or takes up the one that is there, and puts
// the file in force. A file that has been replaced since it was last in force is
// not: the replica that still has it must not undo an update by restarting.
func Open(ctx context.Context, s store.Store, file *course.Course, o Options) (*Contest, error) {
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Random == nil {
		o.Random = func(b []byte) { rand.Read(b) }
	}
	if o.Log == nil {
		o.Log = slog.Default()
	}
	c := &Contest{options: o, ledger: newLedger(s, o), usage: map[int]*teamUsage{}, ended: map[string]lessons.Summary{}}
	now, err := c.ledger.update(ctx, func(now *state) (*event, error) {
		c.founded = now.keys == nil
		if c.founded {
			pem, err := certificate.New()
			if err != nil {
				return nil, err
			}
			secret := make([]byte, sha256.Size)
			o.Random(secret)
			return &event{Keys: &keys{secret, pem}, File: revisionOf(file)}, cmp.Or(file.Fair(nil), file.Ready())
		}
		if slices.ContainsFunc(now.sources, file.Source.Equal) {
			return nil, nil
		}
		if _, err := c.changes(now, file); err != nil {
			return nil, fmt.Errorf("%w (a new contest needs --data of its own)", err)
		}
		return &event{File: revisionOf(file)}, nil
	})
	if err != nil {
		return nil, err
	}
	if !now.course.Source.Equal(file.Source) {
		o.Log.Warn("an update has replaced this contest file and stays in force; `fallible contest update` goes back to it", "file", file.Source.Name)
	}
	if err := now.course.Fair(nil); err != nil {
		o.Log.Warn("a challenge stays in force that a new contest could not have", "cause", err)
	}
	c.secret = now.keys.Secret
	if o.Identity == nil {
		if c.options.Identity, err = certificate.Parse(now.keys.Certificate, now.keys.Certificate, o.Now()); err != nil {
			return nil, fmt.Errorf("the contest's own certificate: %w", err)
		}
	}
	c.book = lessons.New(s, lessons.Options{Adversaries: o.Adversaries, Work: meteredWork(), Now: o.Now, Log: o.Log})
	return c, nil
}

// In reports whether a store holds a contest, whose lessons must not be served
// without tickets.
func In(ctx context.Context, s store.Store) (bool, error) {
	last, err := s.Last(ctx, ledgerLog)
	return len(last) > 0, err
}

// changes says what a new file would change, or why it is refused.
func (c *Contest) changes(s *state, file *course.Course) ([]string, error) {
	if err := cmp.Or(file.Fair(s.course), file.Ready()); err != nil {
		return nil, err
	}
	attempted := map[string]bool{}
	for _, t := range s.teams {
		for _, a := range t.attempts {
			if !t.reference { // the instructor may try a challenge out, and then tune it
				attempted[a.Challenge] = true
			}
		}
	}
	return file.Changes(s.course, attempted, c.options.Now())
}

// Configure has a daemon serve the contest. The daemon closes the contest's book.
func (c *Contest) Configure(config *daemon.Config) {
	config.Book, config.Credentials = c.book, c.options.Identity.Credentials()
	config.Unary = append(config.Unary, auth.UnaryServerInterceptor(c.authenticate), c.limit)
	config.Stream = append(config.Stream, auth.StreamServerInterceptor(c.authenticate))
	config.Register = func(r grpc.ServiceRegistrar) {
		pb.RegisterTeacherServiceServer(r, service.Under(policy{c}, c.book))
		pb.RegisterContestServiceServer(r, contestService{Contest: c})
		pb.RegisterInstructorServiceServer(r, instructorService{Contest: c})
	}
}

// Founded reports whether [Open] found no contest in the store, and started a new one.
func (c *Contest) Founded() bool { return c.founded }

// Identity returns the certificate that the contest presents.
func (c *Contest) Identity() *certificate.Identity { return c.options.Identity }

// Address returns the host and port at which teams reach the contest.
func (c *Contest) Address() string { return c.options.Address }

// sign returns 128 bits, in hexadecimal, that only the contest can derive from text.
func (c *Contest) sign(purpose, text string) string {
	mac := hmac.New(sha256.New, c.secret)
	fmt.Fprintf(mac, "%s\x00%s", purpose, text)
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
