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
	"sync"
	"time"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/challenge"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/store"
)

// Options say which lessons the teacher of [New] opens. They have no effect on lessons
// that were opened before. A bound of 0 is no bound.
type Options struct {
	// Recipes are the challenges on offer.
	Recipes []*challenge.Recipe
	// Seed, unless nil, is the seed of each challenge's first lesson, and decides
	// those of its later ones. Otherwise every lesson's seed is random.
	Seed *uint64
	// MaxOpen bounds the lessons that are open at once.
	MaxOpen int
	// Lifetime is how long a lesson may stay open.
	Lifetime time.Duration
	// MaxBytes bounds the storage that one lesson's queries take.
	MaxBytes int
}

// New returns the service that serves whoever asks: a lesson's id is the only key to it.
func New(book *lessons.Book, o Options) *Teacher { return Under(&public{book: book, options: o}, book) }

// public is the [Policy] of a teacher that asks for no ticket.
type public struct {
	book    *lessons.Book
	options Options

	// opening lets one lesson open at a time, and guards census.
	opening sync.Mutex
	census  census
}

func (t *public) Recipes(context.Context) []*challenge.Recipe { return t.options.Recipes }
func (*public) Permit(context.Context, string, Access) error  { return nil }
func (*public) Annotate(context.Context, *pb.Lesson)          {}

// Open takes a hash of the request for the lesson's id, so a repeat finds its lesson on any replica.
func (t *public) Open(ctx context.Context, name, request string) (string, error) {
	id := hash("lesson " + request)
	for {
		if _, err := t.book.Glance(ctx, id); wire.Reason(err) != wire.LessonNotFound {
			return id, err
		}
		// A conflict means that the lesson or its seed has just been taken.
		if err := t.open(ctx, id, name); !store.IsConflict(err) {
			return id, lessons.Unavailable(err)
		}
	}
}

// hash returns 26 letters and digits that say nothing about the text.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))[:26]
}

func (t *public) open(ctx context.Context, id, name string) error {
	recipe, err := Find(t.options.Recipes, name)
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

// seed returns the seed of a challenge's next lesson, and the append that uses it
// up. The draws are counted in the store, so neither a restart nor a second
// replica gives a seed out twice.
func (t *public) seed(ctx context.Context, recipe *challenge.Recipe) (uint64, []store.Append, error) {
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
