package experiment

import (
	"strconv"
	"strings"

	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
)

// Claims returns an experiment for each quantitative claim of the two papers,
// and one that sets their methods beside ours.
func Claims() []Experiment {
	return []Experiment{theorem10(), theorem15(), theorem17(), theorem1(), lemma2(), lemma5(), theorem2(), methods()}
}

// A line is a series before it knows its teacher.
type line struct {
	method string
	bound  *Bound
}

// panel sweeps a target and an oracle, under the counterexamples that the
// papers' adversaries would choose.
func panel(title, target, oracle, parameter, values string, lines ...line) Panel {
	c := challenge.Challenge{Target: target, Oracle: oracle, Counterexample: "maximal"}
	p := Panel{Title: title, Parameter: parameter, Values: strings.Fields(values)}
	for _, l := range lines {
		p.Series = append(p.Series, Series{Name: l.method, At: template(c, l.method, parameter), Bound: l.bound})
	}
	return p
}

func (p Panel) counting(m Measure) Panel {
	p.Measure = m
	return p
}

// within gives the lessons of p a budget of their own.
func (p Panel) within(budget int) Panel {
	for i, series := range p.Series {
		p.Series[i].At = func(value string) Setting {
			s := series.At(value)
			s.Budget = budget
			return s
		}
	}
	return p
}

// andWorst adds a curve for auto against the worst teacher that a search finds.
func (p Panel) andWorst() Panel {
	at := p.Series[0].At
	p.Series = append(p.Series, Series{Name: "auto, worst teacher found", At: func(value string) Setting {
		s := at(value)
		bound, _, _ := strings.Cut(s.Oracle, ",")
		s.Oracle, s.Learner, s.Wrapper = bound+",adversary="+Worst, catalog.Auto, catalog.Auto
		return s
	}})
	return p
}

func number(value string) float64 {
	x, _ := strconv.ParseFloat(value, 64)
	return x
}

func methods() Experiment {
	const target = "mdnf:n=64,terms=16,width=5"
	lines := func(methods ...string) (lines []line) {
		for _, m := range methods {
			lines = append(lines, line{method: m})
		}
		return lines
	}
	return Experiment{
		Name: "methods", Summary: "The papers' methods beside repair and auto, under each kind of fault",
		Seeds: 20, Budget: 1_000_000,
		Panels: []Panel{
			panel("Omissions, 16 terms on 64 variables", target, "lmq:omissions={omissions},adversary=boundary", "omissions", "0 1 4 16",
				lines("angluin+isolate", "angluin+repair", "auto")...).andWorst(),
			panel("Lies, 16 terms on 64 variables", target, "mmq:lies={lies},adversary=boundary", "lies", "0 1 4 16",
				lines("angluin+split", "angluin+repair", "auto")...).andWorst(),
			panel("Random silence, 16 terms on 64 variables", target, "imq:p={p}", "p", "0 0.3 0.5 0.7 0.9",
				lines("simon+none", "angluin+repair", "auto")...).within(50_000),
			panel("Lies about an automaton of 30 states", "dfa:states=30,letters=2", "mmq:lies={lies},adversary=random,rate=0.1", "lies", "0 1 4 16",
				lines("kv+split", "kv+repair", "auto")...).andWorst(),
		},
	}
}
