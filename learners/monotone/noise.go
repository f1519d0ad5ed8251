package monotone

import (
	"cmp"
	"hash/crc32"
	"math/bits"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/learners"
)

const (
	// A teacher with ℓ lies is taken to spread them over spacing·ℓ answers more than it
	// has given. So a lie has the chance 1/spacing at first, and less as a lesson goes on.
	spacing = 40
	// usualLies stands in for an ℓ that is not disclosed.
	usualLies = 16
	// twinError is the chance that one dummy completes another term.
	twinError = 1.0 / 16
	// longestSilence is how many answers in a row may be missing before a missing one
	// counts as 0. It matters only against a teacher who hardly ever answers.
	longestSilence = 1024
)

// An observation is an answer that a descent has heard.
//
// A point keeps its answer, so asking again is no use. But a twin of the point, with
// a dummy variable set too, gets an answer of its own. If the twin is false, so is
// the point. If it is true, the point most likely is.
type observation struct {
	point   concepts.Point // where it was heard
	dummies int
	one     bool
}

// A noise says how far the teacher's answers are to be believed.
type noise struct {
	honest  bool
	lies    int // ℓ
	answers int
	silent  int              // answers missing in a row
	zeros   map[uint32]int32 // how many descents heard a 0, by the point's checksum
}

func newNoise(rules concepts.Rules) *noise {
	faults := learners.FaultsOf(rules) &^ learners.FalseCounterexamples
	n := &noise{honest: faults == 0, zeros: map[uint32]int32{}}
	if faults&learners.Lies != 0 {
		n.lies = cmp.Or(max(0, rules.Faults), usualLies)
	}
	return n
}

// likelihoods returns the chance of o if the point in question is false, and if it is true.
func (n *noise) likelihoods(o observation) (ifFalse, ifTrue float64) {
	// Never quite 0, so that answers which contradict each other leave a chance somewhere.
	lie := max(noDoubt*noDoubt, float64(n.lies)/(1+spacing*float64(n.lies)+float64(n.answers)))
	falseOne := max(lie, min(0.5, twinError*float64(o.dummies)))
	if o.one {
		return falseOne, 1 - lie
	}
	return 1 - falseOne, lie
}

// filter takes in the answer at p, and returns the one to go by.
//
// A false 0 misleads every descent that hears it. So whenever their number has
// doubled, the 0 counts as missing, and a twin is asked.
func (n *noise) filter(p concepts.Point, a concepts.Answer) concepts.Answer {
	if a == concepts.Unanswered {
		n.silent++
		if n.silent > longestSilence {
			return concepts.False
		}
		return a
	}
	n.answers, n.silent = n.answers+1, 0
	if a == concepts.False && n.lies > 0 {
		key := crc32.ChecksumIEEE([]byte(p))
		n.zeros[key]++
		if times := n.zeros[key]; times > 1 && bits.OnesCount32(uint32(times)) == 1 {
			return concepts.Unanswered
		}
	}
	return a
}
