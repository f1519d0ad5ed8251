package service

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
)

// OpenLesson implements [pb.TeacherServiceServer]. A lesson's id is a hash of the
// request id, so a repeat finds its lesson on any replica.
func (t *Teacher) OpenLesson(ctx context.Context, req *pb.OpenLessonRequest) (*pb.OpenLessonResponse, error) {
	request := req.GetRequestId()
	if len(request) > lessons.MaxRequestID {
		return nil, wire.Errorf(wire.BadRequest, "request_id has %d bytes, want at most %d", len(request), lessons.MaxRequestID)
	} else if request == "" {
		request = rand.Text()
	}
	id := hash("lesson " + request)
	lesson, err := t.book.Get(ctx, id)
	for wire.Reason(err) == wire.LessonNotFound {
		// A conflict means that the lesson or its seed has just been taken.
		if err = t.open(ctx, id, req.GetChallenge()); err != nil && !store.IsConflict(err) {
			return nil, lessons.Unavailable(err)
		}
		lesson, err = t.book.Get(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	if name := req.GetChallenge(); name != "" && name != lesson.GetChallenge() {
		return nil, wire.Errorf(wire.RequestIDReused, "request_id has opened a lesson on another challenge")
	}
	return &pb.OpenLessonResponse{Lesson: lesson}, nil
}

// hash returns 26 letters and digits that say nothing about the text.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))[:26]
}

func (t *Teacher) open(ctx context.Context, id, name string) error {
	recipe, err := t.recipe(name)
	if err != nil {
		return err
	}
	t.opening.Lock()
	defer t.opening.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	place, err := t.admit(ctx, id)
	if err != nil {
		return err
	}
	seed, draw, err := t.seed(ctx, recipe)
	if err != nil {
		return err
	}
	draft := lessons.Draft{ID: id, Challenge: recipe.Name, Setup: recipe.Draw(seed), MaxBytes: t.options.MaxBytes}
	if t.options.Lifetime > 0 {
		draft.Expire = t.book.Now().Add(t.options.Lifetime)
	}
	_, appends, err := t.book.Prepare(draft)
	if err != nil {
		return err
	}
	return t.book.Store().Commit(ctx, append(append(appends, place...), draw...)...)
}

func (t *Teacher) recipe(name string) (*challenge.Recipe, error) {
	var names []string
	for _, r := range t.options.Recipes {
		if r.Name == name || name == "" && len(t.options.Recipes) == 1 {
			return r, nil
		}
		names = append(names, r.Name)
	}
	if name == "" {
		return nil, wire.Errorf(wire.ChallengeNotFound, "name one of the challenges %q", names)
	}
	return nil, wire.Errorf(wire.ChallengeNotFound, "there is no challenge %.80q, only %q", name, names)
}

// seed returns the seed of a challenge's next lesson, and the append that uses it
// up. The draws are counted in the store, so neither a restart nor a second
// replica gives a seed out twice.
func (t *Teacher) seed(ctx context.Context, recipe *challenge.Recipe) (uint64, []store.Append, error) {
	if t.options.Seed == nil {
		var random [8]byte
		rand.Read(random[:])
		return binary.LittleEndian.Uint64(random[:]), nil, nil
	}
	seed := *t.options.Seed
	draw := store.Append{Log: "draws/" + hash(fmt.Sprintf("%d %s", seed, recipe.Name)), Record: mark}
	last, err := t.book.Store().Last(ctx, draw.Log)
	if len(last) > 0 {
		draw.At = last[0].At + 1
		seed = concepts.Rand(seed, "lesson "+strconv.Itoa(draw.At)).Uint64()
	}
	return seed, []store.Append{draw}, err
}

// mark is the record of a log that only counts.
var mark = []byte{1}
