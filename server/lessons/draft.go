package lessons

import (
	"crypto/rand"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	logpb "github.com/fallible/fallible/proto/fallible/log/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// A Draft is a lesson that is yet to open.
type Draft struct {
	// ID has 1 to 64 ASCII letters, digits and dashes. If empty, it is drawn at random.
	ID        string
	Challenge string
	Setup     teacher.Setup
	// Expire, unless zero, is when the lesson ends if it is still open.
	Expire time.Time
	// MaxBytes, unless 0, bounds the storage that the lesson's queries take. A
	// call that does not fit is refused with QUOTA_EXCEEDED.
	MaxBytes int
}

// Prepare returns the appends that open a lesson, for the caller to commit along
// with its own. They conflict if the id is taken.
func (b *Book) Prepare(d Draft) (id string, appends []store.Append, err error) {
	id = d.ID
	if id == "" {
		id = strings.ToLower(rand.Text())
	} else if !validID(id) {
		return "", nil, wire.Errorf(wire.Internal, "the teacher chose a malformed lesson id")
	}
	header, err := encodeHeader(d)
	if err != nil {
		return "", nil, b.internal("write the lesson down", err)
	}
	now := b.Now().UnixMicro()
	opening := &logpb.Step{Time: now, OpenTime: now, State: EncodeState(teacher.Open)}
	if !d.Expire.IsZero() {
		opening.ExpireTime = d.Expire.UnixMicro()
	}
	step, err := proto.Marshal(opening)
	if err != nil {
		return "", nil, b.internal("write the lesson down", err)
	}
	return id, []store.Append{{Log: LogName(id), At: 0, Record: header}, {Log: LogName(id), At: 1, Record: step}}, nil
}

const logPrefix = "lesson/"

// LogName returns the name of a lesson's log.
func LogName(id string) string { return logPrefix + id }

func validID(id string) bool {
	for _, c := range []byte(id) {
		if lower := c | 0x20; (lower < 'a' || lower > 'z') && (c < '0' || c > '9') && c != '-' {
			return false
		}
	}
	return id != "" && len(id) <= 64
}
