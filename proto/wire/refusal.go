// Package wire converts between the protocol's messages and [concepts].
//
// Decoding trusts nothing: it checks a message against the domain and the
// limits before building anything from it, and fails with a [*Refusal] that
// names the place and the cause.
package wire

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// MaxMessage is the size in bytes of the largest request that a teacher reads.
const MaxMessage = 16 << 20

// The reasons for a refusal, as teacher.proto describes them.
const (
	BadRequest         = pb.ErrorReason_ERROR_REASON_BAD_REQUEST
	BadPoint           = pb.ErrorReason_ERROR_REASON_BAD_POINT
	BadHypothesis      = pb.ErrorReason_ERROR_REASON_BAD_HYPOTHESIS
	ImproperHypothesis = pb.ErrorReason_ERROR_REASON_IMPROPER_HYPOTHESIS
	LimitExceeded      = pb.ErrorReason_ERROR_REASON_LIMIT_EXCEEDED
	ChallengeNotFound  = pb.ErrorReason_ERROR_REASON_CHALLENGE_NOT_FOUND
	LessonNotFound     = pb.ErrorReason_ERROR_REASON_LESSON_NOT_FOUND
	NotGranted         = pb.ErrorReason_ERROR_REASON_NOT_GRANTED
	LessonEnded        = pb.ErrorReason_ERROR_REASON_LESSON_ENDED
	BudgetExceeded     = pb.ErrorReason_ERROR_REASON_BUDGET_EXCEEDED
	UnknownBase        = pb.ErrorReason_ERROR_REASON_UNKNOWN_BASE
	RequestIDReused    = pb.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED
	TooManyLessons     = pb.ErrorReason_ERROR_REASON_TOO_MANY_LESSONS
	Overloaded         = pb.ErrorReason_ERROR_REASON_OVERLOADED
	StorageUnavailable = pb.ErrorReason_ERROR_REASON_STORAGE_UNAVAILABLE
	BadTicket          = pb.ErrorReason_ERROR_REASON_BAD_TICKET
	NotAllowed         = pb.ErrorReason_ERROR_REASON_NOT_ALLOWED
	QuotaExceeded      = pb.ErrorReason_ERROR_REASON_QUOTA_EXCEEDED
	ContestClosed      = pb.ErrorReason_ERROR_REASON_CONTEST_CLOSED
	Internal           = pb.ErrorReason_ERROR_REASON_INTERNAL
	ProgramFailed      = pb.ErrorReason_ERROR_REASON_PROGRAM_FAILED
)

var codeOf = map[pb.ErrorReason]codes.Code{
	BadRequest:         codes.InvalidArgument,
	BadPoint:           codes.InvalidArgument,
	BadHypothesis:      codes.InvalidArgument,
	ImproperHypothesis: codes.InvalidArgument,
	LimitExceeded:      codes.InvalidArgument,
	ChallengeNotFound:  codes.NotFound,
	LessonNotFound:     codes.NotFound,
	NotGranted:         codes.FailedPrecondition,
	LessonEnded:        codes.FailedPrecondition,
	BudgetExceeded:     codes.ResourceExhausted,
	UnknownBase:        codes.FailedPrecondition,
	RequestIDReused:    codes.AlreadyExists,
	TooManyLessons:     codes.ResourceExhausted,
	Overloaded:         codes.Unavailable,
	StorageUnavailable: codes.Unavailable,
	BadTicket:          codes.Unauthenticated,
	NotAllowed:         codes.PermissionDenied,
	QuotaExceeded:      codes.ResourceExhausted,
	ContestClosed:      codes.FailedPrecondition,
	Internal:           codes.Internal,
	ProgramFailed:      codes.FailedPrecondition,
}

const (
	errorDomain  = "fallible"
	reasonPrefix = "ERROR_REASON_"
)

// A Refusal is a call that the teacher turned down. A gRPC handler can return
// one as it is.
type Refusal struct {
	Reason  pb.ErrorReason
	Message string
}

// Errorf returns a [*Refusal].
func Errorf(reason pb.ErrorReason, format string, args ...any) error {
	return &Refusal{reason, fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Message }

// GRPCStatus returns the status that carries r.
func (r *Refusal) GRPCStatus() *status.Status {
	name := strings.TrimPrefix(r.Reason.String(), reasonPrefix)
	s := status.New(codeOf[r.Reason], name+": "+strings.ToValidUTF8(r.Message, "?"))
	if detailed, err := s.WithDetails(&errdetails.ErrorInfo{Reason: name, Domain: errorDomain}); err == nil {
		return detailed
	}
	return s
}

// AsRefusal returns the refusal in err, which may have crossed the network, or
// nil if there is none.
func AsRefusal(err error) *Refusal {
	if err == nil {
		return nil
	}
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r
	}
	s := status.Convert(err)
	for _, detail := range s.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == errorDomain {
			reason := pb.ErrorReason(pb.ErrorReason_value[reasonPrefix+info.GetReason()])
			return &Refusal{reason, strings.TrimPrefix(s.Message(), info.GetReason()+": ")}
		}
	}
	return nil
}

// Reason returns the reason of the refusal in err, or 0 if there is none.
func Reason(err error) pb.ErrorReason {
	if r := AsRefusal(err); r != nil {
		return r.Reason
	}
	return pb.ErrorReason_ERROR_REASON_UNSPECIFIED
}

// at puts a place before the message of a refusal.
func at(err error, format string, args ...any) error {
	return Errorf(Reason(err), "%s: %v", fmt.Sprintf(format, args...), err)
}
