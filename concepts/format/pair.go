package format

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
)

// A Pair is two functions over one domain, so that they can be compared.
type Pair struct {
	Domain   concepts.Domain
	Concepts [2]concepts.Concept
	// Unshared has, for each of two machines with outputs, the inputs that the other
	// lacks. The domain leaves them out.
	Unshared [2][]string
	// ByPlace says that one function names no variable, and has the other's by place.
	ByPlace bool
}

// NewPair puts two functions over one domain. It has the variables or letters of
// either, matched as by [Align], but only the inputs that two machines share.
func NewPair(a, b Function) (Pair, error) {
	var p Pair
	var err error
	if p.Domain, err = commonDomain(a, b); err != nil {
		return p, err
	}
	for i, f := range []Function{a, b} {
		if own, ok := f.Domain.(concepts.Assignments); ok {
			p.ByPlace = p.ByPlace || len(without(own.Names, p.Domain.(concepts.Assignments).Names)) > 0
		}
		if concepts.HasOutputs(p.Domain) {
			own, shared := f.Domain.(concepts.Words), p.Domain.(concepts.Words)
			p.Unshared[i] = without(own.Letters, shared.Letters)
			p.Concepts[i], err = over(shared, own, concepts.Automaton(f.Concept, len(own.Letters)))
		} else {
			p.Concepts[i], err = Align(f.Domain, f.Concept, p.Domain)
		}
		if err != nil {
			return p, err
		}
	}
	return p, nil
}

func commonDomain(a, b Function) (concepts.Domain, error) {
	switch d := a.Domain.(type) {
	case concepts.Assignments:
		if e, ok := b.Domain.(concepts.Assignments); ok {
			return commonVariables(d, e), nil
		}
	case concepts.Words:
		if e, ok := b.Domain.(concepts.Words); ok {
			return commonLetters(d, e)
		}
	case concepts.Addresses:
		return d, nil
	}
	return nil, fmt.Errorf("one is a function of %v, and the other of %v", a.Domain, b.Domain)
}

func commonVariables(d, e concepts.Assignments) concepts.Domain {
	disjoint := len(without(e.Names, d.Names)) == e.N()
	for _, order := range [][2]concepts.Assignments{{d, e}, {e, d}} {
		if _, err := alignVariables(order[1], concepts.Const(false), order[0]); err == nil && disjoint {
			return order[0]
		}
	}
	return concepts.Assignments{Names: slices.Concat(d.Names, without(e.Names, d.Names))}
}

func commonLetters(d, e concepts.Words) (concepts.Domain, error) {
	if d.Kind != e.Kind {
		return nil, fmt.Errorf("one is a %v, and the other a %v", d.Kind, e.Kind)
	}
	if d.Kind == concepts.Acceptor {
		d.Letters = slices.Concat(d.Letters, without(e.Letters, d.Letters))
	} else {
		d.Letters = without(d.Letters, without(d.Letters, e.Letters))
	}
	switch {
	case len(d.Letters) == 0:
		return nil, errors.New("the machines have no input in common")
	case len(d.Letters) > concepts.MaxLetters:
		return nil, fmt.Errorf("together they have %d letters, want at most %d", len(d.Letters), concepts.MaxLetters)
	}
	return d, nil
}

// without returns the names that are not among the others.
func without(names, others []string) []string {
	set := map[string]bool{}
	for _, name := range others {
		set[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return set[name] })
}
