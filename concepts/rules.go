package concepts

// Rules are all that a learner is told about its lesson.
type Rules struct {
	Domain Domain
	// Output says which output of a file the target is, if there is any to tell.
	Output string
	// Class contains the target.
	Class Class
	// Size, unless 0, bounds the target's terms, clauses, leaves or states.
	Size int
	// Width, unless 0, bounds the literals in one of its terms or clauses.
	Width int

	// Membership is the one kind of membership query that is granted.
	Membership Membership
	// P is the chance that IMQ leaves a new point unanswered.
	P float64
	// Faults bounds the points that LMQ omits or on which MMQ lies. It is
	// [Undisclosed] if the bound is secret, or if Region is set.
	Faults int
	// Region says that LMQ answers exactly the points of a secret region.
	Region bool

	// Equivalence says that EQ is granted.
	Equivalence bool
	// FalseCounterexamples bounds the points on which EQ lies. It may be [Undisclosed].
	FalseCounterexamples int
	// Proper says that hypotheses must themselves be of the Class.
	Proper bool
	// Tested says that the target is a program. EQ then runs tests, and its best
	// outcome is [Passed]. A counterexample may overrule an earlier answer.
	Tested bool
	// Jobs is how many points of a batch such a teacher runs at once.
	Jobs int

	// Budget, unless 0, is the most that the lesson may cost.
	Budget int
	// Price is the cost of one EQ. A new membership point costs 1.
	Price  int
	Limits Limits
}

// Undisclosed stands for a bound on faults that is finite, but secret.
const Undisclosed = -1

// Limits bound single calls. A call past one is refused and changes nothing.
type Limits struct {
	Batch           int // points in one membership call
	WordLength      int // letters in one word
	HypothesisSize  int // see [Shape]
	HypothesisDepth int // see [Shape]
}

// DefaultLimits returns the limits of a challenge that sets none. The depth
// lets a tree test every variable; the size is ten times that of a fault tree's
// 46,000 cut sets.
func DefaultLimits() Limits {
	return Limits{Batch: 4096, WordLength: 1 << 16, HypothesisSize: 1 << 22, HypothesisDepth: MaxVariables + 16}
}

// A Class is a family of concepts.
type Class string

// The classes that a teacher can announce.
const (
	ClassBoolean          Class = "boolean"           // any function of assignments
	ClassMonotone         Class = "monotone"          // monotone DNF
	ClassDNF              Class = "dnf"               // DNF
	ClassCNF              Class = "cnf"               // CNF; k-CNF if Width is set
	ClassTree             Class = "tree"              // decision trees
	ClassParity           Class = "parity"            // affine functions over GF(2)
	ClassDFA              Class = "dfa"               // regular languages
	ClassMoore            Class = "moore"             // Moore machines
	ClassMealy            Class = "mealy"             // Mealy machines
	ClassAddressing       Class = "addressing"        // Simon §4.1
	ClassParityAddressing Class = "parity-addressing" // Simon §4.2
)

// A Membership is a kind of membership query.
type Membership string

// The kinds of membership query.
const (
	NoMembership Membership = "none"
	MQ           Membership = "mq"  // honest
	IMQ          Membership = "imq" // incomplete: silent at random
	LMQ          Membership = "lmq" // limited: silent where an adversary chooses
	MMQ          Membership = "mmq" // malicious: wrong where an adversary chooses
)

// A Verdict is the reply to an equivalence query.
type Verdict struct {
	Outcome Outcome
	// Counterexample is set if the outcome is [Different].
	Counterexample Point
	// Findings is set by the teacher if the outcome is [Passed].
	Findings *Findings
	// Trace is, for a machine with outputs, the target's own on the counterexample.
	Trace Trace
}

// Format returns the outcome and, if there is one, the counterexample.
func (v Verdict) Format(d Domain) string {
	if v.Trace != nil {
		return "no " + d.Format(v.Counterexample) + " " + d.(Words).FormatTrace(v.Trace)
	}
	if v.Outcome == Different {
		return "no " + d.Format(v.Counterexample)
	}
	return string(v.Outcome)
}

// An Outcome says how an equivalence query came out.
type Outcome string

// The outcomes.
const (
	Equal     Outcome = "yes"       // proved equal
	Different Outcome = "no"        // here is a counterexample
	Undecided Outcome = "undecided" // the work limit came first
	Passed    Outcome = "passed"    // no test found a difference, which is no proof
)

// Accepts reports whether the outcome ends a lesson with success.
func (o Outcome) Accepts() bool { return o == Equal || o == Passed }

// Cost counts what a lesson has been charged for.
type Cost struct {
	Membership  int // distinct points
	Equivalence int // queries, the final yes included
	// Resets counts the words that a machine with outputs was run on, and Symbols
	// their letters: each word asked that is no prefix of an earlier one, and
	// every counterexample, rerun and test.
	Resets, Symbols int
}

// Total returns the cost when an equivalence query has the given price. A
// machine with outputs is paid by the run, not by the point.
func (c Cost) Total(price int) int {
	if c.Resets > 0 {
		return c.Resets + c.Symbols + price*c.Equivalence
	}
	return c.Membership + price*c.Equivalence
}
