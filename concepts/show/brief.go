package show

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
)

// Target says in a few words what the rules tell of the target.
func Target(r concepts.Rules) string {
	parts := []string{string(r.Class), r.Domain.String()}
	if r.Size > 0 {
		parts = append(parts, "size at most "+strconv.Itoa(r.Size))
	}
	if r.Width > 0 {
		parts = append(parts, "width at most "+strconv.Itoa(r.Width))
	}
	return strings.Join(parts, ", ")
}

// Teacher says in a few words which queries are granted, and how the
// teacher may misbehave.
func Teacher(r concepts.Rules) string {
	if r.Tested {
		return "runs a program, which may be flaky or give no answer; EQ by testing" + budget(r)
	}
	membership := "no membership queries"
	switch {
	case r.Membership == concepts.MQ:
		membership = "honest MQ"
	case r.Membership == concepts.IMQ:
		membership = fmt.Sprintf("IMQ, silent with probability %g", r.P)
	case r.Region:
		membership = "LMQ, silent outside a secret region"
	case r.Membership == concepts.LMQ:
		membership = "LMQ with " + atMost(r.Faults, "omission")
	case r.Membership == concepts.MMQ:
		membership = "MMQ with " + atMost(r.Faults, "lie")
		if r.P > 0 {
			membership += fmt.Sprintf(", silent with probability %g", r.P)
		}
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
	case r.Membership == concepts.LMQ:
		equivalence = "non-strict " + equivalence
	}
	return membership + "; " + equivalence + budget(r)
}

func budget(r concepts.Rules) string {
	if r.Budget == 0 {
		return ""
	}
	return "; a budget of " + strconv.Itoa(r.Budget)
}
