package experiment

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/learners/catalog"
	"github.com/fallible/fallible/server/challenge"
)

// ExecMethod starts a method that is a program: "exec:python3 learner.py".
const ExecMethod = "exec:"

// An Axis is a parameter and its values.
//
// The parameter is "false-counterexamples", "max-queries", "eq-price", or any
// name that stands in braces in the challenge or in a method: with the parameter
// p, the oracle may be "imq:p={p}".
type Axis struct {
	Parameter string
	Values    []string
}

// A Binding is a parameter at one value.
type Binding struct{ Parameter, Value string }

func (b Binding) String() string { return b.Parameter + " = " + b.Value }

// Sweep returns the panel that varies one parameter, as an [Axis] does, with a
// curve for each method. A method is LEARNER, LEARNER+WRAPPER or [ExecMethod] and
// a command; none means "auto".
func Sweep(c challenge.Challenge, parameter string, values []string, methods ...string) (Panel, error) {
	x := Axis{parameter, values}
	methods, err := check(c, methods, x)
	if err != nil {
		return Panel{}, err
	}
	panel := Panel{Title: title(c, x), Parameter: parameter, Label: label(c, x), Values: values}
	for _, method := range methods {
		panel.Series = append(panel.Series, Series{Name: method, At: template(c, method, parameter)})
	}
	return panel, nil
}

// Grid is [Sweep] for two parameters, of which x runs along the horizontal axis.
// With one method each value of second is a curve, and with several a panel.
func Grid(c challenge.Challenge, x, second Axis, methods ...string) ([]Panel, error) {
	methods, err := check(c, methods, x, second)
	if err != nil {
		return nil, err
	}
	blank := Panel{Title: title(c, x, second), Parameter: x.Parameter, Label: label(c, x), Values: x.Values}
	var panels []Panel
	for _, value := range second.Values {
		panel, fixed := blank, Binding{second.Parameter, value}
		panel.Title += ", at " + fixed.String()
		for _, method := range methods {
			panel.Series = append(panel.Series, Series{Name: method, At: template(c, method, x.Parameter, fixed), Second: fixed})
		}
		panels = append(panels, panel)
	}
	if len(methods) > 1 {
		return panels, nil
	}
	for _, panel := range panels {
		curve := panel.Series[0]
		curve.Name += ", " + curve.Second.String()
		blank.Series = append(blank.Series, curve)
	}
	return []Panel{blank}, nil
}

// check finds the mistakes in a sweep, and returns its methods.
func check(c challenge.Challenge, methods []string, axes ...Axis) ([]string, error) {
	if len(methods) == 0 {
		methods = []string{catalog.Auto}
	}
	var names []string
	for _, axis := range axes {
		names = append(names, axis.Parameter)
		if len(axis.Values) == 0 || slices.Contains(axis.Values, "") {
			return nil, fmt.Errorf("%s needs values, and none may be empty", axis.Parameter)
		}
		if twice := cmp.Or(repeated(axis.Values), repeated(methods), repeated(names)); twice != "" {
			return nil, fmt.Errorf("%s is listed twice", twice)
		}
		for _, value := range axis.Values {
			if _, err := strconv.Atoi(value); err != nil && new(Setting).number(axis.Parameter) != nil {
				return nil, fmt.Errorf("%s is %q, want a whole number", axis.Parameter, value)
			}
		}
		varies := func(method string) bool {
			at := template(c, method, axis.Parameter)
			return at("1") != at("2")
		}
		if !slices.ContainsFunc(methods, varies) {
			return nil, fmt.Errorf("nothing depends on %s: write {%[1]s} where its value belongs, as in imq:p={%[1]s}", axis.Parameter)
		}
	}
	return methods, nil
}

func repeated(words []string) string {
	for i, word := range words {
		if slices.Contains(words[:i], word) {
			return word
		}
	}
	return ""
}

// title names what stays fixed. With n and p varying, mdnf:n={n},terms=8 and
// imq:p={p} give "Learning mdnf (terms=8) under IMQ".
func title(c challenge.Challenge, axes ...Axis) string {
	var marks []string
	for _, axis := range axes {
		marks = append(marks, regexp.QuoteMeta("{"+axis.Parameter+"}"))
	}
	varying := regexp.MustCompile(strings.Join(marks, "|"))
	split := func(text string) (name, fixed string) {
		name, settings, _ := strings.Cut(text, ":")
		name = varying.ReplaceAllStringFunc(name, func(mark string) string { return strings.Trim(mark, "{}") })
		if kept := slices.DeleteFunc(strings.Split(settings, ","), varying.MatchString); len(kept) > 0 && kept[0] != "" {
			fixed = " (" + strings.Join(kept, ", ") + ")"
		}
		return name, fixed
	}
	target, targetSettings := split(c.Target)
	oracle, oracleSettings := split(cmp.Or(c.Oracle, "mq"))
	if oracle == "none" {
		oracle = "eq"
	}
	return "Learning " + target + targetSettings + " under " + strings.ToUpper(oracle) + oracleSettings
}

// label returns the setting that a parameter fills, if there is one: "terms" for
// the m of mdnf:terms={m}.
func label(c challenge.Challenge, x Axis) string {
	setting := regexp.MustCompile(`[:,](\w+)=` + regexp.QuoteMeta("{"+x.Parameter+"}") + `(,|$)`)
	if found := setting.FindAllStringSubmatch(c.Target+",,"+c.Oracle, -1); len(found) == 1 {
		return found[0][1]
	}
	return ""
}

// template returns the function that puts a value in the parameter's places.
func template(c challenge.Challenge, method, parameter string, fixed ...Binding) func(string) Setting {
	return func(value string) Setting {
		s := newSetting(c, method)
		for _, b := range fixed {
			s.bind(b)
		}
		s.bind(Binding{parameter, value})
		return s
	}
}

func newSetting(c challenge.Challenge, method string) Setting {
	if command, ok := strings.CutPrefix(method, ExecMethod); ok {
		return Setting{Challenge: c, Exec: command}
	}
	learner, wrapper, _ := strings.Cut(method, "+")
	return Setting{Challenge: c, Learner: learner, Wrapper: wrapper}
}

func (s *Setting) bind(b Binding) {
	for _, text := range []*string{&s.Target, &s.Output, &s.Oracle, &s.Counterexample, &s.Class, &s.Learner, &s.Wrapper, &s.Exec} {
		*text = strings.ReplaceAll(*text, "{"+b.Parameter+"}", b.Value)
	}
	if n := s.number(b.Parameter); n != nil {
		*n, _ = strconv.Atoi(b.Value)
	}
}

// number returns the field that a parameter names, if it names one.
func (s *Setting) number(parameter string) *int {
	return map[string]*int{"false-counterexamples": &s.FalseCounterexamples, "max-queries": &s.Budget, "eq-price": &s.Price}[parameter]
}
