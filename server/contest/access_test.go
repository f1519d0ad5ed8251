package contest_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/ticket"
	"github.com/fallible/fallible/proto/wire"
)

// everyRPC lists the protocol's calls from its descriptors, so that none is missed.
func everyRPC() (all []protoreflect.MethodDescriptor) {
	protoregistry.GlobalFiles.RangeFilesByPackage("fallible.v1", func(f protoreflect.FileDescriptor) bool {
		for i := range f.Services().Len() {
			for j := range f.Services().Get(i).Methods().Len() {
				all = append(all, f.Services().Get(i).Methods().Get(j))
			}
		}
		return true
	})
	return all
}

// call sends a request with those of the fields that it has.
func call(ctx context.Context, conn *grpc.ClientConn, rpc protoreflect.MethodDescriptor, fields map[protoreflect.Name]string) error {
	request := dynamicpb.NewMessage(rpc.Input())
	for name, value := range fields {
		if field := rpc.Input().Fields().ByName(name); field != nil {
			request.Set(field, protoreflect.ValueOfString(value))
		}
	}
	if field := rpc.Input().Fields().ByName("hypothesis"); field != nil {
		request.Set(field, protoreflect.ValueOfMessage(wire.EncodeHypothesis(concepts.Const(true)).ProtoReflect()))
	}
	stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, "/"+string(rpc.Parent().FullName())+"/"+string(rpc.Name()))
	if err != nil {
		return err
	}
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return stream.RecvMsg(dynamicpb.NewMessage(rpc.Output()))
}

func TestEveryRPCChecksTheTicket(t *testing.T) {
	s, ctx := trial(t), t.Context()
	owner, other, revoked, reissued := s.Team("Owner"), s.Team("Other"), s.Team("Revoked"), s.Team("Reissued")
	ok(s.Instructor.RevokeTicket(ctx, &pb.RevokeTicketRequest{Team: "Revoked"}))
	replacement := ok(s.Instructor.ReissueTicket(ctx, &pb.ReissueTicketRequest{Holder: &pb.ReissueTicketRequest_Team{Team: "Reissued"}}))
	lessons := []string{owner.Practise("plain"), owner.Attempt("plain", 1)[0]}
	other.Attempt("plain", 1)
	snapshot := func() (state []proto.Message) {
		for _, id := range lessons {
			state = append(state, ok(owner.GetLesson(ctx, &pb.GetLessonRequest{LessonId: id})))
		}
		return append(state, ok(owner.GetTeam(ctx, new(pb.GetTeamRequest))))
	}
	before := snapshot()

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(owner.Ticket.Certificate))
	dial := func(c credentials.TransportCredentials) *grpc.ClientConn {
		conn := ok(grpc.NewClient(s.Address(), grpc.WithTransportCredentials(c)))
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	plain, encrypted := dial(insecure.NewCredentials()), dial(credentials.NewTLS(&tls.Config{RootCAs: roots, ServerName: owner.Ticket.ServerName}))
	invented := owner.Ticket
	invented.Token = strings.ToLower(invented.Token)
	strangers := map[string]*grpc.ClientConn{
		"no ticket": plain, "no token": encrypted, "a revoked ticket": revoked.Conn, "a replaced ticket": reissued.Conn, "a wrong token": s.Dial(invented).Conn,
	}
	inClear := metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+s.Instructor.Ticket.Token)
	// These name no lesson and no team, so they act on the caller's own.
	own := []protoreflect.Name{"ListChallenges", "OpenLesson", "StartAttempt", "GetStandings"}
	reads := []protoreflect.Name{"GetLesson", "GetTranscript"}

	rpcs := everyRPC()
	expect(t, "calls in the protocol", len(rpcs), 27)
	for _, id := range lessons {
		fields := map[protoreflect.Name]string{"lesson_id": id, "team": "Owner", "challenge": "plain", "request_id": "r"}
		for _, rpc := range rpcs {
			name := string(rpc.Name())
			for who, conn := range strangers {
				expect(t, name+" with "+who, wire.Reason(call(ctx, conn, rpc, fields)), wire.BadTicket)
			}
			expect(t, name+" with a token in clear", wire.Reason(call(inClear, plain, rpc, fields)), wire.BadTicket)
			if slices.Contains(own, rpc.Name()) {
				continue
			}
			if rpc.Input().Fields().ByName("lesson_id") == nil {
				expect(t, name+" by another team", wire.Reason(call(ctx, other.Conn, rpc, fields)), wire.NotAllowed)
				continue
			}
			expect(t, name+" by another team", wire.Reason(call(ctx, other.Conn, rpc, fields)), wire.LessonNotFound)
			for _, number := range []string{"2", "02", "+2", "0", "9"} { // the other team is the second
				renumbered := map[protoreflect.Name]string{"lesson_id": number + id[1:], "request_id": "r"}
				expect(t, name+" on an edited id", wire.Reason(call(ctx, other.Conn, rpc, renumbered)), wire.LessonNotFound)
			}
			if err := call(ctx, s.Instructor.Conn, rpc, fields); !slices.Contains(reads, rpc.Name()) {
				expect(t, name+" by the instructor", wire.Reason(err), wire.NotAllowed)
			} else {
				expect(t, name+" by the instructor", err, nil)
			}
		}
	}
	expect(t, "the owner's lessons and results are as they were", slices.EqualFunc(before, snapshot(), proto.Equal), true)
	fresh := s.Dial(ok(ticket.Parse(replacement.GetTicket().GetContent())))
	expect(t, "the team of the new ticket", ok(fresh.GetTeam(ctx, new(pb.GetTeamRequest))).GetTeam().GetName(), "Reissued")
	health := ok(healthpb.NewHealthClient(plain).Check(ctx, new(healthpb.HealthCheckRequest)))
	expect(t, "health with no ticket", health.GetStatus(), healthpb.HealthCheckResponse_SERVING)
}
