package repair

import (
	"context"
	"iter"

	"github.com/fallible/fallible/concepts"
)

const (
	// firstLead is by how many votes a label must lead, unless there is cause for more.
	// With less, the teacher's own answer would decide.
	firstLead = 2
	// maxVoters bounds one poll, for a teacher who hardly ever answers.
	maxVoters = 1024
)

// votes is the part that labels a point as its neighbours are labelled. Only
// assignments have neighbours that tend to agree.
type votes struct {
	*table
	seed  uint64
	leads map[*entry]int // what the point's last poll demanded
}

// poll asks the neighbours of a point, if there is one, until a label leads by the given
// number, and adopts that. The teacher's answer at the point is one vote: if it is 1, then
// neighbours that say 0, 1, 0, 0, 0 overturn it by a lead of 2.
func (v *votes) poll(ctx context.Context, e *entry, lead int) error {
	_, assignments := v.rules.Domain.(concepts.Assignments)
	if !assignments || lead < firstLead || e == nil || e.certain || v.leads[e] >= lead {
		return nil
	}
	v.leads[e] = lead
	tally, voters := map[concepts.Answer]int{e.answer: 1}, 0
	for p := range v.neighbours(e.point) {
		asked, err := v.ask(ctx, p)
		if err != nil {
			return err
		}
		ballot := asked[0].answer // never a label from a poll, or mistakes would breed
		if asked[0].certain {
			ballot = asked[0].label
		}
		tally[ballot]++
		voters++
		if margin := tally[concepts.True] - tally[concepts.False]; max(margin, -margin) >= lead {
			v.relabel(e, concepts.AnswerOf(margin > 0))
			break
		} else if voters == maxVoters {
			break
		}
	}
	return nil
}

// neighbours yields the assignments one flip from p and then those two flips away,
// in seeded order.
func (v *votes) neighbours(p concepts.Point) iter.Seq[concepts.Point] {
	return func(yield func(concepts.Point) bool) {
		order := concepts.Rand(v.seed, "vote "+string(p)).Perm(len(p))
		for gap := range order {
			for i, variable := range order[gap:] {
				q := p.Flip(variable)
				if gap > 0 {
					q = q.Flip(order[i])
				}
				if !yield(q) {
					return
				}
			}
		}
	}
}
