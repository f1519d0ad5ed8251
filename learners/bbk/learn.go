// Package bbk has the wrappers of Bisht, Bshouty and Khoury, "Learning with
// Errors in Answers to Membership Queries".
//
// All of them divide the domain into cells and run one copy of the base learner
// in each, as in Figure 1. They differ in what they do when a copy meets a fault:
// [Partition] gives up, [Region] revises its idea of where the teacher answers,
// [Isolate] gives the omitted point a cell of its own, and [Split] divides the
// cell. The class must be closed under projection, as all of ours are.
//
// Where equivalence queries are granted, every wrapper ends on the teacher's yes.
package bbk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/cells"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/driver"
)

// fullBatch is the size past which a batch takes in no more cells. It bounds the
// points that are held at once when a thousand copies ask a thousand each.
const fullBatch = 4096

// A team is LEARN(A, C, T) of Figure 1: a copy of the base learner for each leaf
// of a tree of cells. It must be closed.
type team struct {
	oracle  learners.Oracle
	base    learners.Func
	rules   concepts.Rules // as the copies see them
	seed    uint64
	options driver.Options
	// limit, unless 0, bounds the steps of all copies together.
	limit int

	tree     *cells.Node
	copies   map[cells.Cell]*driver.Run
	ready    []*cells.Node // the paper's T with q_T = 0
	troubles []trouble
	steps    int
}

// A trouble is what keeps a team from going on. It is an omission or a failure
// of the copy in a leaf, or else a counterexample in no leaf at all.
type trouble struct {
	leaf   *cells.Node
	points []concepts.Point // those omitted, or the counterexample
	err    error
}

var errLimit = errors.New("the copies ran past their joint bound on steps")

// newTeam returns a team with no cells yet, which shields base from the faults.
func newTeam(o learners.Oracle, base learners.Learner, faults learners.Faults, rules concepts.Rules, seed uint64) *team {
	return &team{oracle: o, base: base.Learn, rules: learners.Without(faults, rules), seed: seed}
}

// work sets the team to a tree that is new or has changed. A copy carries on if its cell is still a leaf.
func (t *team) work(tree *cells.Node) {
	kept := map[cells.Cell]*driver.Run{}
	t.tree, t.ready, t.troubles = tree, tree.Leaves(), nil
	for _, leaf := range t.ready {
		if run, ok := t.copies[leaf.Cell()]; ok {
			kept[leaf.Cell()] = run
			delete(t.copies, leaf.Cell())
		}
	}
	t.close()
	t.copies = kept
}

// replace discards the copy of a leaf that has been divided, in favour of new
// copies for the leaves below it.
func (t *team) replace(old *cells.Node) {
	t.copies[old.Cell()].Close()
	delete(t.copies, old.Cell())
	t.ready = append(t.ready, old.Leaves()...)
}

func (t *team) close() {
	for _, run := range t.copies {
		run.Close()
	}
}

// learn runs the copies until it has the result, or a trouble. Once the caller
// has replaced the troubled leaf or the tree, it may call learn again.
func (t *team) learn(ctx context.Context) (concepts.Concept, *trouble, error) {
	for {
		var err error
		switch {
		case t.limit > 0 && t.steps > t.limit:
			err = errLimit
		case len(t.troubles) > 0:
			first := &t.troubles[0]
			t.troubles = t.troubles[1:]
			return nil, first, nil
		case len(t.ready) > 0:
			err = t.ask(ctx)
		case !t.rules.Equivalence:
			return t.tree.Concept(), nil, nil
		default:
			var equal bool
			equal, err = t.guess(ctx)
			if equal {
				return t.tree.Concept(), nil, nil
			}
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

// ask is steps 2 to 4. It takes the ready copies in turn: those with a hypothesis
// wait, and the membership queries of the others share one batch.
func (t *team) ask(ctx context.Context) error {
	var batch []concepts.Point
	var asking []*cells.Node
	for len(t.ready) > 0 && len(batch) < fullBatch {
		leaf := t.ready[0]
		t.ready = t.ready[1:]
		run := t.copyIn(ctx, leaf.Cell())
		h, err := run.Result()
		switch q := run.Pending(); {
		case errors.Is(err, learners.ErrStuck):
			t.troubles = append(t.troubles, trouble{leaf: leaf, err: err})
		case err != nil:
			return err
		case run.Done():
			leaf.Label(h)
		case q.Hypothesis != nil:
			leaf.Label(q.Hypothesis)
		default:
			asking = append(asking, leaf)
			for _, p := range q.Points {
				batch = append(batch, leaf.Cell().Lift(p))
			}
		}
	}
	if len(batch) == 0 {
		return ctx.Err()
	}
	t.steps += len(batch)
	answers, err := t.oracle.Ask(ctx, batch...)
	if err != nil {
		return err
	}
	for _, leaf := range asking {
		n := len(t.copies[leaf.Cell()].Pending().Points)
		t.answer(leaf, batch[:n], answers[:n:n])
		batch, answers = batch[n:], answers[n:]
	}
	return nil
}

// answer hands a copy its answers, unless one is missing that it was promised.
func (t *team) answer(leaf *cells.Node, points []concepts.Point, answers []concepts.Answer) {
	promised := learners.FaultsOf(t.rules)&learners.Missing == 0 && !leaf.Cell().Single()
	if !promised || !slices.Contains(answers, concepts.Unanswered) {
		t.copies[leaf.Cell()].Answer(answers...)
		t.ready = append(t.ready, leaf)
		return
	}
	omission := trouble{leaf: leaf, err: learners.ErrUnanswered}
	for i, a := range answers {
		if a == concepts.Unanswered {
			omission.points = append(omission.points, points[i])
		}
	}
	t.troubles = append(t.troubles, omission)
}

// guess is steps 5 to 8. It asks about the copies' hypotheses together, and hands
// the counterexample to the copy in whose cell it lies.
func (t *team) guess(ctx context.Context) (equal bool, err error) {
	x, equal, err := t.oracle.Guess(ctx, t.tree.Concept())
	if equal || err != nil {
		return equal && err == nil, err
	}
	t.steps++
	switch leaf := t.tree.Locate(x); {
	case leaf == nil:
		t.troubles = append(t.troubles, trouble{points: []concepts.Point{x}, err: learners.ErrRefuted})
	case t.copies[leaf.Cell()].Done():
		t.troubles = append(t.troubles, trouble{leaf: leaf, err: learners.ErrRefuted})
	default:
		t.copies[leaf.Cell()].Refute(leaf.Cell().Project(x))
		t.ready = append(t.ready, leaf)
	}
	return false, nil
}

// copyIn returns the copy that learns a cell, and starts it if it is new.
func (t *team) copyIn(ctx context.Context, c cells.Cell) *driver.Run {
	if t.copies[c] == nil {
		learn, options := t.base, t.options
		if c.Single() {
			learn, options = onePoint, driver.Options{}
		}
		t.copies[c] = driver.Start(ctx, learn, c.Narrow(t.rules), t.seed, options)
		t.steps++
	}
	return t.copies[c]
}

// onePoint learns a cell of one point, and no fault can stop it (Claim 20). Of
// the counterexamples to 0 and to 1, one is true, and the teacher may not lie
// about a point that it has returned truthfully. So the third guess stands.
//
// Without equivalence queries it asks the point, and takes an omission for 0.
func onePoint(ctx context.Context, o learners.Oracle, rules concepts.Rules, _ uint64) (concepts.Concept, error) {
	if concepts.HasOutputs(rules.Domain) {
		return oneOutput(ctx, o)
	}
	if !rules.Equivalence {
		answers, err := o.Ask(ctx, "")
		return concepts.Const(err == nil && answers[0] == concepts.True), err
	}
	for _, h := range []concepts.Const{false, true, false} {
		if _, equal, err := o.Guess(ctx, h); equal || err != nil {
			return h, err
		}
	}
	return nil, errors.New("the teacher lied about a point that it had returned truthfully")
}

// oneOutput is [onePoint] for a machine, whose outputs are too many to try. It asks
// the point. If that answer is refuted, the counterexample has brought the true one.
func oneOutput(ctx context.Context, o learners.Oracle) (concepts.Concept, error) {
	for range 2 {
		answers, err := o.Ask(ctx, "")
		if err != nil {
			return nil, err
		}
		h := cells.Saying(concepts.Blank)
		if answers[0] != concepts.Unanswered {
			h = cells.Saying(answers[0])
		}
		if _, equal, err := o.Guess(ctx, h); equal || err != nil {
			return h, err
		}
	}
	return nil, errors.New("the teacher refuted an output that came with a counterexample")
}

// fits says why a wrapper that handles the given faults cannot serve base.
func fits(handled learners.Faults, base learners.Learner, rules concepts.Rules) error {
	if _, ok := cells.Whole(rules.Domain); !ok {
		return errors.New("only assignments and words can be divided into cells")
	}
	if rules.Proper {
		return errors.New("a tree of hypotheses is not proper")
	}
	if left := base.Untolerated(rules) &^ handled; left != 0 {
		return fmt.Errorf("neither copes with %v", left)
	}
	return nil
}

// whole returns a tree of one cell for a domain that passed [fits].
func whole(rules concepts.Rules) *cells.Node {
	c, _ := cells.Whole(rules.Domain)
	return cells.Leaf(c)
}
