package concepts

import (
	"fmt"
	"strconv"
	"strings"
)

// DescribeTarget says in a few words what the rules tell of the target.
func (r Rules) DescribeTarget() string {
	parts := []string{string(r.Class), r.Domain.String()}
	if r.Size > 0 {
		parts = append(parts, "size at most "+strconv.Itoa(r.Size))
	}
	if r.Width > 0 {
		parts = append(parts, "width at most "+strconv.Itoa(r.Width))
	}
	return strings.Join(parts, ", ")
}

// DescribeTeacher says in a few words which queries are granted, and how the
// teacher may misbehave.
func (r Rules) DescribeTeacher() string {
	if r.Tested {
		return "runs a program, which may be flaky or give no answer; EQ by testing" + r.describeBudget()
	}
	atMost := func(bound int, noun string) string {
		if bound == Undisclosed {
			return "a secret number of " + noun + "s"
		}
		return "at most " + count(bound, noun)
	}
	membership := "no membership queries"
	switch {
	case r.Membership == MQ:
		membership = "honest MQ"
	case r.Membership == IMQ:
		membership = fmt.Sprintf("IMQ, silent with probability %g", r.P)
	case r.Region:
		membership = "LMQ, silent outside a secret region"
	case r.Membership == LMQ:
		membership = "LMQ with " + atMost(r.Faults, "omission")
	case r.Membership == MMQ:
		membership = "MMQ with " + atMost(r.Faults, "lie")
	}
	equivalence := "EQ"
	if r.Proper {
		equivalence = "proper EQ"
	}
	if r.Price > 1 {
		equivalence += " at a price of " + strconv.Itoa(r.Price)
	}
	switch {
	case !r.Equivalence:
		equivalence = "no EQ"
	case r.FalseCounterexamples != 0:
		equivalence += " with " + atMost(r.FalseCounterexamples, "false counterexample")
	case r.Membership == LMQ:
		equivalence = "non-strict " + equivalence
	}
	return membership + "; " + equivalence + r.describeBudget()
}

func (r Rules) describeBudget() string {
	if r.Budget == 0 {
		return ""
	}
	return "; a budget of " + strconv.Itoa(r.Budget)
}
