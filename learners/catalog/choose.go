package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/race"
)

// A Method is a chosen pair, by name and ready to run.
type Method struct {
	Learner, Wrapper string
	Learn            learners.Func
}

// credit keys, in the context of [Method.Run], the method that deserves it.
type credit struct{}

// Run calls m.Learn, and also returns the method that deserves the credit: m, or
// the rival that overtook it.
func (m Method) Run(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, Method, error) {
	winner := m
	h, err := m.Learn(context.WithValue(ctx, credit{}, &winner), o, rules, seed)
	return h, winner, err
}

// against returns m with a rival beside it.
func (m Method) against(rival Method) Method {
	favourite := m.Learn
	m.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		h, overtaken, err := race.Rivals(ctx, o, rules, seed, favourite, rival.Learn)
		if winner, ok := ctx.Value(credit{}).(*Method); ok && overtaken {
			*winner = rival
		}
		return h, err
	}
	return m
}

// Choose returns the named learner under the wrapper, which may have settings, as
// in "split:steps=500". Either may be [Auto] or empty: then the first sound pair
// in the order of preference is taken. If both are, a [learners.Learner.Rival] runs
// beside it. A setting that names a file is read through readFile.
//
// A pair that is not sound is refused, with the cause and a pair that can cope.
// The one exception is a named learner under "none", which may try its luck.
func (c Catalog) Choose(rules concepts.Rules, learner, wrapper string, readFile func(string) ([]byte, error)) (Method, error) {
	learner, wrapper = cmp.Or(learner, Auto), cmp.Or(wrapper, Auto)
	if _, addresses := rules.Domain.(concepts.Addresses); learner == Auto && rules.P == 1 && !addresses {
		// A learner that needs answers would try one point after another, as good as for ever.
		rules.Membership = concepts.NoMembership
	}
	asked, err := c.narrow(rules.Domain, learner, wrapper, readFile)
	if err != nil {
		return Method{}, err
	}
	if sound := asked.Sound(rules); len(sound) > 0 {
		rival := slices.IndexFunc(sound, func(p Pair) bool {
			return p.Learner.Rival != nil && p.Wrapper.Name == None.Name && p.Learner.Rival(rules)
		})
		if rival > 0 && learner == Auto && wrapper == Auto {
			return sound[0].method().against(sound[rival].method()), nil
		}
		return sound[0].method(), nil
	}
	advice := c.advise(rules, learner)
	if learner != Auto && wrapper != Auto && asked.Wrappers[0].Name == None.Name && suits(asked.Learners[0], rules) == nil {
		return Pair{asked.Learners[0], None}.method().advising(advice), nil
	}
	return Method{}, asked.refusal(rules, advice)
}

func (p Pair) method() Method {
	return Method{Learner: p.Learner.Name, Wrapper: p.Wrapper.Name, Learn: p.Wrapper.Wrap(p.Learner)}
}

// advising returns m with the advice added to any failure that a fault explains.
func (m Method) advising(advice string) Method {
	learn := m.Learn
	m.Learn = func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
		h, err := learn(ctx, o, rules, seed)
		if errors.Is(err, learners.ErrStuck) || errors.Is(err, learners.ErrUnanswered) {
			err = fmt.Errorf("%w; %s", err, advice)
		}
		return h, err
	}
	return m
}

// narrow returns the part of c that the user's words leave to choose from.
func (c Catalog) narrow(domain concepts.Domain, learner, wrapper string, readFile func(string) ([]byte, error)) (Catalog, error) {
	if learner != Auto {
		l, err := find(c.Learners, "learner", learner, func(l learners.Learner) string { return l.Name })
		if err != nil {
			return c, err
		}
		c.Learners = []learners.Learner{l}
	}
	s := spec.Parse(wrapper, "terms")
	if s.Name != Auto {
		w, err := find(c.Wrappers, "wrapper", s.Name, func(w Wrapper) string { return w.Name })
		if err != nil {
			return c, err
		}
		if w.Configure != nil {
			w.Wrapper = w.Configure(s, domain, readFile)
		}
		c.Wrappers = []Wrapper{w}
	}
	return c, s.Err()
}

func find[T any](list []T, kind, name string, nameOf func(T) string) (T, error) {
	names := []string{Auto}
	for _, x := range list {
		if nameOf(x) == name {
			return x, nil
		}
		names = append(names, nameOf(x))
	}
	var none T
	return none, fmt.Errorf("unknown %s %q; want one of %s", kind, name, strings.Join(names, ", "))
}

// refusal says why no pair of c is sound. If a learner could learn from an honest
// teacher, it gives each wrapper's reason, and otherwise each learner's.
func (c Catalog) refusal(rules concepts.Rules, advice string) error {
	pairs := c.preferred(rules)
	nearest := slices.IndexFunc(pairs, func(p Pair) bool { return suits(p.Learner, rules) == nil })
	var reasons []string
	if nearest >= 0 {
		for _, w := range c.Wrappers {
			reasons = append(reasons, Pair{pairs[nearest].Learner, w.Wrapper}.Check(rules).Error())
		}
	} else {
		for _, l := range c.Learners {
			if learns(l, rules) || len(c.Learners) == 1 {
				reasons = append(reasons, Pair{l, None}.Check(rules).Error())
			}
		}
	}
	switch len(reasons) {
	case 0:
		return fmt.Errorf("no learner learns the class %s", rules.Class)
	case 1:
		return fmt.Errorf("%s; %s", reasons[0], advice)
	}
	return fmt.Errorf("no choice is sound:\n  %s\n%s", strings.Join(reasons, "\n  "), advice)
}

// advise names a sound pair, with the user's own learner if that has one.
func (c Catalog) advise(rules concepts.Rules, learner string) string {
	sound := c.Sound(rules)
	if len(sound) == 0 {
		return "no pair can cope with these rules at its default settings"
	}
	own := slices.IndexFunc(sound, func(p Pair) bool { return p.Learner.Name == learner })
	return sound[max(own, 0)].String() + " can cope"
}
