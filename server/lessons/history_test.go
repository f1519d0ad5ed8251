package lessons_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
	"github.com/fallible/fallible/proto/wire"
	"github.com/fallible/fallible/server/lessons"
	"github.com/fallible/fallible/server/teacher"
)

func pages(t *testing.T, b *lessons.Book, req *pb.GetTranscriptRequest) (entries [][]*pb.Entry) {
	for {
		page := must(b.Transcript(t.Context(), req))
		if size := proto.Size(page); size > 4<<20 {
			t.Errorf("a page has %d bytes, more than a client takes", size)
		}
		entries = append(entries, page.GetEntries())
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return entries
		}
	}
}

func steps(t *testing.T, h *lessons.History) (all []lessons.Step) {
	for step, err := range h.Steps(t.Context()) {
		all = append(all, must(step, err))
	}
	return all
}

func TestTranscriptAndHistory(t *testing.T) {
	ctx := t.Context()
	b := newBook(t, newStore(), lessons.Options{})
	id := open(t, b, draft(concepts.MMQ))
	wantSame(t, pages(t, b, &pb.GetTranscriptRequest{LessonId: id}), [][]*pb.Entry{nil})

	start, second := concepts.NewDNF(term(0, 1)), amended(id, "2", "1", term(5, 9))
	must(b.Ask(ctx, concepts.MMQ, batch(id, 1, 1, 2)))
	must(b.Ask(ctx, concepts.MMQ, batch(id, 2)))
	must(b.Guess(ctx, whole(id, "1", start)))
	must(b.Ask(ctx, concepts.MMQ, batch(id, 2, 3, 4)))
	reply := must(b.Guess(ctx, second))
	must(b.Finish(ctx, id, nil))

	paged := pages(t, b, &pb.GetTranscriptRequest{LessonId: id, PageSize: 2, IncludeHypotheses: true})
	wantSame(t, []int{len(paged), len(paged[0]), len(paged[1])}, []int{2, 2, 2})
	wantSame(t, paged[1][0].GetMembership(),
		&pb.MembershipEntry{Points: batch(id, 3, 4).GetPoints(), Answers: []pb.Answer{pb.Answer_ANSWER_TRUE, pb.Answer_ANSWER_FALSE}})
	want := &pb.EquivalenceEntry{
		RequestId: "2", Proposal: &pb.EquivalenceEntry_Amendment{Amendment: second.GetAmendment()},
		Outcome: pb.Outcome_OUTCOME_NO, Counterexample: reply.GetCounterexample(),
	}
	wantSame(t, []any{paged[1][1].GetEquivalence(), paged[1][1].GetCost()}, []any{want, reply.GetCost()})
	want.Proposal = nil
	wantSame(t, pages(t, b, &pb.GetTranscriptRequest{LessonId: id})[0][3].GetEquivalence(), want)

	h := must(b.History(ctx, id))
	all := steps(t, h)
	wantSame(t, []any{len(all), all[2].Lies, all[4].State}, []any{5, []concepts.Point{point(3)}, teacher.Abandoned})
	wantSame(t, all[3].Hypothesis.Shape().Digest, start.With(term(5, 9)).Shape().Digest)
	summaries := must(b.Summaries(ctx, id, "absent", "mal formed"))
	wantSame(t, summaries, map[string]lessons.Summary{id: {
		State: teacher.Abandoned, Cost: concepts.Cost{Membership: 4, Equivalence: 2},
		Bytes: summaries[id].Bytes, Opened: h.Opened, Last: all[4].Time,
	}})
	wantRefusal(t, failure(b.History(ctx, "absent")), wire.LessonNotFound, "")
}

func TestPagesFitADefaultClient(t *testing.T) {
	const n, batches = 4000, 6
	b := newBook(t, newStore(), lessons.Options{})
	d := draft(concepts.MQ)
	d.Setup.Rules.Domain = concepts.Variables(n)
	id, zeros := open(t, b, d), concepts.Point(strings.Repeat("0", n))
	for i := range batches {
		req := &pb.MembershipRequest{LessonId: id}
		for v := range 250 {
			req.Points = append(req.Points, wire.EncodePoint(d.Setup.Rules.Domain, zeros.Flip(v, n-1-i)))
		}
		must(b.Ask(t.Context(), concepts.MQ, req))
	}
	wantSame(t, len(slices.Concat(pages(t, b, &pb.GetTranscriptRequest{LessonId: id})...)), batches)
}

// Each field of a setup comes back from the log, on every domain.
func TestSetupsAreStoredWhole(t *testing.T) {
	b := newBook(t, newStore(), lessons.Options{})
	words, addresses := concepts.Words{Letters: []string{"a", "b"}}, concepts.Addresses{Bits: 2, Columns: 1}
	even := must(concepts.NewDFA([]concepts.State{{Accepting: true, Next: []int32{1, 0}}, {Next: []int32{0, 1}}}))
	for _, c := range []struct {
		domain         concepts.Domain
		target, region concepts.Concept
		fixed          []concepts.Point
	}{
		{concepts.Variables(variables), target, concepts.NewDNF(term(3)), []concepts.Point{point(0), point(513), point(1023)}},
		{words, even, nil, []concepts.Point{"", "\x01\x00"}},
		{addresses, must(concepts.NewAddress(addresses, "01", 0)), nil, []concepts.Point{concepts.AddressPoint(1, 0), concepts.DataPoint("10", 0)}},
	} {
		d := draft(concepts.LMQ)
		s := &d.Setup
		s.Rules.Domain, s.Target, s.Region, s.Fixed = c.domain, c.target, c.region, c.fixed
		s.Seed, s.FalseCounterexamples, s.Reveal = 1<<63+5, 2, teacher.RevealAll
		flat := func(s teacher.Setup) []any {
			forms := []any{wire.EncodeHypothesis(s.Target)}
			if s.Region != nil {
				forms = append(forms, wire.EncodeHypothesis(s.Region))
			}
			s.Target, s.Region = nil, nil
			return append(forms, s)
		}
		wantSame(t, flat(must(b.History(t.Context(), open(t, b, d))).Setup), flat(*s))
	}
}

func TestAGlanceLoadsOnlyALessonThatWasUsed(t *testing.T) {
	b := newBook(t, newStore(), lessons.Options{})
	d := draft(concepts.MMQ)
	d.Expire = time.Now().Add(time.Hour)
	id := open(t, b, d)
	glance := must(b.Glance(t.Context(), id))
	wantSame(t, b.Cached(), 0)
	wantSame(t, glance, must(b.Get(t.Context(), id)))
	must(b.Ask(t.Context(), concepts.MMQ, batch(id, 1)))
	wantSame(t, must(b.Glance(t.Context(), id)), must(b.Get(t.Context(), id)))
	wantRefusal(t, failure(b.Glance(t.Context(), "mal formed")), wire.LessonNotFound, "")
}
