package concepts

// Findings say what lies behind the outcome [Passed].
type Findings struct {
	// Risk is the teacher's estimate of the chance that the hypothesis is wrong
	// though it passed, or 0 if it makes none.
	Risk float64
	// RulesOut says in plain sentences what was tested, and what that rules out.
	RulesOut []string
	// Flakiness counts the runs that disagree with the hypothesis, by kind.
	Flakiness []Flake
	// Silent, unless nil, is true where the program never gave an answer. The
	// hypothesis was not tested there.
	Silent Concept
}

// A Flake is one way in which runs went wrong.
type Flake struct {
	// Kind is a few words, such as "missed failures".
	Kind string
	// Seen counts the runs that went wrong in this way, Of those that could have.
	Seen, Of int
}
