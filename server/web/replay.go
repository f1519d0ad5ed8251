package web

import (
	"compress/gzip"
	"context"
	"io"
	"net/http"

	"github.com/fallible/fallible/server/contest"
	"github.com/fallible/fallible/server/teacher"
	"github.com/fallible/fallible/server/web/replay"
)

// replay sends the page as it is written, so a slow reader holds only its team's turn.
func (s *site) replay(w http.ResponseWriter, r *http.Request) error {
	id, key := r.PathValue("lesson"), r.PathValue("key")
	ctx, cancel := context.WithTimeout(r.Context(), longestPage)
	defer cancel()
	done, err := s.contest.TurnToReplay(ctx, id, key)
	if err != nil {
		return err
	}
	defer done()
	found, err := s.contest.Replay(ctx, id, key)
	if err != nil {
		return err
	}
	page, err := replay.Read(lesson(ctx, id, found))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", html)
	w.Header().Set("Content-Security-Policy", replay.Policy())
	var body io.Writer = w
	if takesGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
		defer packer.Close()
		body = packer
	}
	if err := page.Write(ctx, body); err != nil {
		s.log.Debug("a replay was cut off", "cause", err)
		panic(http.ErrAbortHandler) // so that half a page does not pass for a whole one
	}
	return nil
}

// lesson returns what the page may show of a contest's lesson.
func lesson(ctx context.Context, id string, r *contest.Replay) *replay.Lesson {
	root := rootFrom("/replay/lesson/key")
	l := &replay.Lesson{
		Learner: r.Team, Subject: r.Challenge, Kind: "practice", Par: r.Par,
		Links: []replay.Link{{Text: "Scoreboard", URL: root}, {Text: r.Challenge, URL: root + "challenges/" + r.Challenge}},
		Rules: r.Setup.Rules, State: r.State, Steps: r.Steps(ctx),
	}
	if r.Graded {
		l.Kind = "graded"
	}
	switch {
	case r.State == teacher.Open:
		l.Ending = "The lesson is still open, as it stays when a learner crashes, so the target and the lies are still secret. To see them, end it and reload."
		l.Command = "fallible lesson finish --ticket *.ticket --lesson " + id
		return l
	case r.Voided:
		l.Ending = "The instructor voided the attempt while this lesson was open."
	case r.State == teacher.Expired && !r.Graded:
		l.Ending = "The lesson was left open and idle, and was ended to make room for a newer practice lesson."
	}
	l.Target, l.Region, l.Omitted = r.Setup.Target, r.Setup.Region, r.Setup.Fixed
	return l
}
