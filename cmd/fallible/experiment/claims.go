package experiment

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/server/challenge"
)

// Claims returns an experiment for each quantitative claim of the two papers,
// and two that set their methods beside ours.
func Claims() []Experiment {
	return []Experiment{theorem10(), theorem15(), theorem17(), theorem1(), lemma2(), lemma5(), theorem2(), methods(), costs()}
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

func number(value string) float64 {
	x, _ := strconv.ParseFloat(value, 64)
	return x
}

// target is that of the README's table.
const target = "mdnf:n=64,terms=16,width=5"

func methods() Experiment {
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
				lines("angluin+isolate", "angluin+repair", "auto")...),
			panel("Lies, 16 terms on 64 variables", target, "mmq:lies={lies},adversary=boundary", "lies", "0 1 4 16",
				lines("angluin+split", "angluin+repair", "auto")...),
			panel("Random silence, 16 terms on 64 variables", target, "imq:p={p}", "p", "0 0.3 0.5 0.7 0.9",
				lines("simon+none", "angluin+repair", "auto")...).within(50_000),
			panel("Lies about an automaton of 30 states", "dfa:states=30,letters=2", "mmq:lies={lies},adversary=random,rate=0.1", "lies", "0 1 4 16",
				lines("kv+split", "kv+repair", "auto")...),
		},
	}
}

// costs is the README's table. Its search needs a bound on faults, so the other
// teachers have no point on the last curve.
func costs() Experiment {
	type row struct {
		teacher, oracle, paper, worst string
		budget                        int
	}
	rows := []row{
		{teacher: "honest", oracle: "mq", paper: "angluin+none"},
		{teacher: "16 omissions", oracle: "lmq:omissions=16,adversary=boundary", paper: "angluin+isolate", worst: "lmq:omissions=16,adversary=" + Worst},
		{teacher: "16 lies", oracle: "mmq:lies=16,adversary=boundary", paper: "angluin+split", worst: "mmq:lies=16,adversary=" + Worst},
		{teacher: "9 in 10 missing", oracle: "imq:p=0.9", paper: "simon+none", budget: 50_000},
	}
	p := Panel{Title: "16 monotone terms on 64 variables", Parameter: "teacher"}
	for _, r := range rows {
		p.Values = append(p.Values, r.teacher)
	}
	column := func(name string, choose func(row) (oracle, method string)) Series {
		return Series{Name: name, At: func(teacher string) Setting {
			r := rows[slices.Index(p.Values, teacher)]
			oracle, method := choose(r)
			if oracle == "" {
				return Setting{}
			}
			return newSetting(challenge.Challenge{Target: target, Oracle: oracle, Counterexample: "maximal", Budget: r.budget}, method)
		}}
	}
	p.Series = []Series{
		column("the papers' method", func(r row) (string, string) { return r.oracle, r.paper }),
		column("auto", func(r row) (string, string) { return r.oracle, "auto" }),
		column("auto, worst teacher found", func(r row) (string, string) { return r.worst, "auto" }),
	}
	return Experiment{
		Name: "costs", Summary: "The papers' methods beside auto, and auto against the worst teacher found",
		Seeds: 20, Budget: 1_000_000, Panels: []Panel{p},
	}
}
