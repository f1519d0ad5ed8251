package bridge

import (
	"encoding/json"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/proto/wire"
)

// greeting returns the line of JSON that a program reads first.
func greeting(r concepts.Rules, seed uint64) string {
	fields := map[string]any{
		"variables": 0, "class": r.Class, "size": r.Size, "width": r.Width, "proper": r.Proper,
		"membership": r.Membership, "p": bound(r.P), "faults": bound(r.Faults), "region": r.Region,
		"equivalence": r.Equivalence, "false_counterexamples": bound(r.FalseCounterexamples),
		"budget": r.Budget, "price": r.Price, "tested": r.Tested, "jobs": r.Jobs, "seed": seed,
		"message": encode(wire.EncodeRules(r)),
	}
	switch d := r.Domain.(type) {
	case concepts.Assignments:
		fields["domain"], fields["variables"], fields["names"] = "assignments", d.N(), d.Names
	case concepts.Words:
		written := make([]string, len(d.Letters))
		for a := range written {
			written[a] = d.Format(concepts.Letter(a))
		}
		fields["domain"], fields["letters"] = "words", written
		if d.Kind != concepts.Acceptor { // a program that knows only words must not take it for those
			fields["domain"] = d.Kind.Class()
		}
	case concepts.Addresses:
		fields["domain"], fields["bits"], fields["columns"] = "addresses", d.Bits, d.Columns
	}
	line, _ := json.Marshal(fields) // strings and finite numbers cannot fail
	return string(line)
}

// bound returns n, or null if that is secret.
func bound[N int | float64](n N) any {
	if n == concepts.Undisclosed {
		return nil
	}
	return n
}
