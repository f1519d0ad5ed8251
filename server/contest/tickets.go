package contest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/certificate"
)

// hash is all that is stored of a token. Tokens are 128 random bits, so there is
// nothing for a slow hash to protect.
func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// newTicket returns a ticket, and what makes it the holder's only valid one.
func (c *Contest) newTicket(s *state, holder int, name string) (ticket.Ticket, issue) {
	t := ticket.Ticket{
		Contest:     s.course.Name,
		Team:        name,
		Address:     c.options.Address,
		Token:       rand.Text(),
		ServerName:  c.options.Identity.ServerName,
		Certificate: c.options.Identity.Trust,
	}
	return t, issue{Holder: holder, Hash: hash(t.Token)}
}

// InstructorTicket returns a ticket for the instructor. If old is one, its token is
// kept, with today's address and certificate. If old is zero there is a new token,
// and others stay valid: each replica may have issued its own.
func (c *Contest) InstructorTicket(ctx context.Context, old ticket.Ticket) (t ticket.Ticket, err error) {
	_, err = c.ledger.update(ctx, func(s *state) (*event, error) {
		var i issue
		t, i = c.newTicket(s, instructor, "instructor")
		if old.Token == "" {
			i.Spare = true
			return &event{Tickets: []issue{i}}, nil
		}
		if holder, ok := s.holders[hash(old.Token)]; !ok || holder != instructor {
			return nil, wire.Errorf(wire.BadTicket, "it is not a valid ticket of this contest's instructor")
		}
		t.Token = old.Token
		return nil, nil
	})
	return t, err
}

// A caller is the holder of a valid ticket, with the contest as the call found it.
type caller struct {
	*state
	// own is nil for the instructor.
	own *team
	// allowance is what the call draws on. The instructor has a fresh one for each call.
	allowance *allowance
}

type callerKey struct{}

func callerOf(ctx context.Context) *caller { return ctx.Value(callerKey{}).(*caller) }

// authenticate admits a call to any service but health.
func (c *Contest) authenticate(ctx context.Context) (context.Context, error) {
	token, err := auth.AuthFromMD(ctx, "bearer")
	if err != nil {
		return nil, wire.Errorf(wire.BadTicket, "this is a contest: give your team's ticket with --ticket FILE or $%s", ticket.Variable)
	}
	if !certificate.Encrypted(ctx) {
		return nil, wire.Errorf(wire.BadTicket, "a token is accepted only over TLS: trust the certificate in the ticket")
	}
	s, err := c.ledger.current(ctx)
	if err != nil {
		return nil, err
	}
	holder, ok := s.holders[hash(token)]
	if !ok {
		return nil, wire.Errorf(wire.BadTicket, "the ticket has been revoked, or is for another contest: ask the instructor for a new one")
	}
	who := &caller{state: s}
	if holder == instructor {
		who.allowance = newAllowance(semaphore.NewWeighted(1))
	} else {
		who.own = s.team(holder)
		if method, _ := grpc.Method(ctx); strings.HasPrefix(method, "/"+pb.InstructorService_ServiceDesc.ServiceName+"/") {
			return nil, wire.Errorf(wire.NotAllowed, "this needs the instructor's ticket")
		}
	}
	return context.WithValue(ctx, callerKey{}, who), nil
}
