package contest

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/contest/course"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/service"
	"github.com/fallible/fallible/server/store"
	"github.com/fallible/fallible/server/teacher"
)

// A lesson's id is its team's number, its kind and a secret, as in 7-graded-1f…
// Only the contest makes lessons, so the id of one that exists proves whose it is.
func lessonID(team int, graded bool, secret string) string {
	kind := "practice"
	if graded {
		kind = "graded"
	}
	return fmt.Sprintf("%d-%s-%s", team, kind, strings.ToLower(secret))
}

// parseLessonID returns team 0 if id is not of that form.
func parseLessonID(id string) (team int, graded bool) {
	number, rest, _ := strings.Cut(id, "-")
	graded = strings.HasPrefix(rest, "graded-")
	if graded || strings.HasPrefix(rest, "practice-") {
		team, _ = strconv.Atoi(number)
	}
	return team, graded
}

// redraws bounds the search for a target of the right half. A generator that is
// fit for grading fails it once in 2⁶⁴ lessons.
const redraws = 64

// prepare draws a lesson from a fresh secret seed, and returns what opens it.
//
// A keyed hash splits all targets into a half for practice and a half for grading,
// so that no target which practice reveals is ever graded.
func (c *Contest) prepare(s *state, ch *course.Challenge, id string) ([]store.Append, error) {
	_, graded := parseLessonID(id)
	var setup teacher.Setup
	for try := 1; ; try++ {
		var seed [8]byte
		c.options.Random(seed[:])
		setup = ch.Draw(binary.LittleEndian.Uint64(seed[:]))
		forGrading := c.sign("half", setup.Target.Shape().Digest.String()) < "8"
		if forGrading == graded || !ch.Generated || !ch.Graded() && try == redraws {
			break
		} else if try == redraws {
			return nil, wire.Errorf(wire.Internal, "%s has too few targets to keep practice and grading apart", ch.Name)
		}
	}
	if !graded {
		setup.Reveal = teacher.RevealAll
	}
	_, appends, err := c.book.Prepare(lessons.Draft{ID: id, Challenge: ch.Name, Setup: setup, MaxBytes: s.course.Limits.LessonMegabytes << 20})
	return appends, err
}

// challenge returns the one of that name. A contest of one needs no name.
func (s *state) challenge(name string) (*course.Challenge, error) {
	r, err := service.Find(s.course.Recipes(), name)
	if err != nil {
		return nil, err
	}
	return s.course.Challenge(r.Name), nil
}
