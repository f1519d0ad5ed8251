package bbk

import (
	"context"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
	"github.com/fallible/fallible/learners/regions"
)

// Region returns LMQ-LEARN of Figure 2. It survives a teacher who answers only
// within a region K of the given class.
//
// The class's learner B learns K, and the base learner learns the target in each
// term of B's hypothesis g. An omission within g, or a counterexample outside it,
// is a counterexample for B. If B asks m₁ membership and e₁ equivalence queries
// with at most s terms, and the base learner m and e, the whole asks at most
// (e₁+1)sm + m₁ and (e₁+1)(se+1) (Theorem 10). Unlike the figure, it lets a copy
// carry on if its term is still in g.
//
// The paper has no regions of words. There Region learns the words of the target
// that lie in K, a regular language too, and has no use for the class. Of a
// machine with outputs, it learns the one that puts out "?" outside K.
func Region(class regions.Class) learners.Wrapper {
	return learners.Wrapper{
		Name:    "region",
		Summary: "silence outside a region, by learning the region too (Bisht, Bshouty and Khoury, Theorem 10)",
		Fits: func(base learners.Learner, rules concepts.Rules) error {
			if err := fits(limited, base, rules); err != nil {
				return err
			}
			if _, boolean := rules.Domain.(concepts.Assignments); !boolean {
				return intersects(rules)
			}
			if left := learners.FaultsOf(rules) &^ learners.FalseCounterexamples &^ class.Covers; left != 0 {
				return fmt.Errorf("%s does not cover %v", class.Name, left)
			}
			switch {
			case rules.Membership == concepts.NoMembership:
				return errors.New("the region is learned by membership queries, and none are granted")
			case class.Underestimates && !rules.Equivalence:
				return fmt.Errorf("%s needs equivalence queries; if the region is a function of K monotone terms, region:class=M,k=K does not", class.Name)
			}
			return nil
		},
		Wrap: func(base learners.Learner) learners.Func {
			return func(ctx context.Context, o learners.Oracle, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
				if _, boolean := rules.Domain.(concepts.Assignments); !boolean {
					rules.Size = 0 // the intersection may need more states
					return base.Learn(ctx, intersect(o, rules.Domain), learners.Without(limited, rules), seed)
				}
				return learnInRegion(ctx, o, base, class, rules, seed)
			}
		},
	}
}

const limited = learners.Region | learners.Omissions

func learnInRegion(ctx context.Context, o learners.Oracle, base learners.Learner, class regions.Class, rules concepts.Rules, seed uint64) (concepts.Concept, error) {
	t := newTeam(o, base, limited, rules, seed)
	defer t.close()
	b := driver.Start(ctx, class.Learn, t.rules, seed, driver.Options{})
	defer b.Close()
	n, tree := rules.Domain.(concepts.Assignments).N(), whole(rules)
	outside := fmt.Errorf("%w: the teacher's region is not of %s", learners.ErrStuck, class.Name)
	for {
		for b.Pending().Points != nil {
			b.Forward(ctx, characteristic{o})
		}
		g, err := b.Result()
		switch {
		case errors.Is(err, learners.ErrStuck):
			return nil, outside
		case err != nil:
			return nil, err
		case !b.Done():
			g = b.Pending().Hypothesis
		}
		if err := tree.Rearrange(cells.OfDNFs(n, g.(*concepts.DNF))); err != nil {
			return nil, fmt.Errorf("the hypothesis for the region: %w", err)
		}
		t.work(tree)
		h, trouble, err := t.learn(ctx)
		switch {
		case trouble == nil:
			return h, err
		case trouble.points == nil:
			return nil, trouble.err
		case b.Done():
			return nil, outside
		}
		b.Refute(trouble.points[0])
	}
}

// characteristic is an oracle for the region: true wherever the teacher answers.
type characteristic struct{ learners.Oracle }

func (o characteristic) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := o.Oracle.Ask(ctx, points...)
	for i, a := range answers {
		answers[i] = concepts.AnswerOf(a != concepts.Unanswered)
	}
	return answers, err
}

// intersects says why silence cannot be read as one more answer, if it cannot.
func intersects(rules concepts.Rules) error {
	switch {
	case concepts.HasOutputs(rules.Domain) && learners.FaultsOf(rules)&learners.Omissions != 0:
		return errors.New("a counterexample may reveal an omitted output, so those form no region")
	case learners.FaultsOf(rules)&learners.Silence != 0:
		return errors.New("words that are silent by chance form no regular region")
	}
	return nil
}

// intersection is an oracle for the part of the target that lies in the region.
// The teacher's counterexamples lie in the region, so they hold for it too.
type intersection struct {
	learners.Oracle
	outside concepts.Answer
}

func intersect(o learners.Oracle, d concepts.Domain) intersection {
	if concepts.HasOutputs(d) {
		return intersection{o, concepts.Output("?")}
	}
	return intersection{o, concepts.False}
}

func (o intersection) Ask(ctx context.Context, points ...concepts.Point) ([]concepts.Answer, error) {
	answers, err := o.Oracle.Ask(ctx, points...)
	for i, a := range answers {
		if a == concepts.Unanswered {
			answers[i] = o.outside
		}
	}
	return answers, err
}
