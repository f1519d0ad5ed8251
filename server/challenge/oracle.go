package challenge

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/spec"
)

// maxFaults bounds each kind of fault, so that their list fits in a reply.
const maxFaults = 100_000

func (r *Recipe) readOracle(env Env) error {
	s := spec.Parse(cmp.Or(r.Oracle, "mq"), "region")
	r.Rules.Membership = concepts.Membership(s.Name)
	switch r.Rules.Membership {
	case concepts.NoMembership, concepts.MQ:
	case concepts.IMQ:
		s.Require("p")
		r.Rules.P = s.Float("p", 0, 0, 1)
	case concepts.LMQ:
		if s.Has("region") {
			return r.answerWithin(env, s)
		}
		return r.spend(env, s, "omissions")
	case concepts.MMQ:
		r.Rules.P = s.Float("silence", 0, 0, 1)
		return r.spend(env, s, "lies")
	default:
		return fmt.Errorf("there is no oracle %q: choose from mq, none, imq:p=P, lmq:omissions=N, lmq:region=TARGET and mmq:lies=N[,silence=P]", s.Name)
	}
	return s.Err()
}

func (r *Recipe) answerWithin(env Env, s *spec.Spec) error {
	if _, ok := r.Rules.Domain.(concepts.Addresses); ok {
		return errors.New("lmq: a region needs assignments or words")
	}
	r.Rules.Region, r.Rules.Faults = true, concepts.Undisclosed
	if err := r.readRegion(env, s.Text("region", "")); err != nil {
		return fmt.Errorf("lmq: the region: %w", err)
	}
	return s.Err()
}

// spend reads the bound on faults, which the key names, and who spends them.
func (r *Recipe) spend(env Env, s *spec.Spec, key string) error {
	name := cmp.Or(env.DefaultAdversary, "random")
	if s.Has("points") {
		name = "fixed"
	}
	name = s.Text("adversary", name)
	if name == "fixed" {
		return r.spendOnListed(env, s, key)
	}
	s.Require(key)
	r.setFaults(s.Int(key, 0, 0, maxFaults))
	r.shared.Adversary = s.Pass(name)
	if err := s.Err(); err != nil {
		return err
	}
	_, err := env.Adversaries.Adversary(r.shared.Adversary, r.scene())
	return err
}

func (r *Recipe) spendOnListed(env Env, s *spec.Spec, key string) error {
	s.Require("points")
	name, bound := s.Text("points", ""), s.Int(key, -1, 0, maxFaults)
	if err := s.Err(); err != nil {
		return err
	}
	data, err := env.ReadFile(name)
	if err != nil {
		return err
	}
	if r.shared.Fixed, err = format.ReadPoints(r.Rules.Domain, name, data); err != nil {
		return err
	}
	if bound < 0 {
		bound = min(len(r.shared.Fixed), maxFaults)
	}
	if len(r.shared.Fixed) > bound {
		return fmt.Errorf("%s lists %d points, but at most %d %s are allowed", name, len(r.shared.Fixed), bound, key)
	}
	r.setFaults(bound)
	return nil
}

func (r *Recipe) setFaults(bound int) { r.shared.Faults, r.Rules.Faults = bound, r.disclose(bound) }
