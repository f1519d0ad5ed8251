package formula_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
)

func table(n int, eval func(concepts.Point) bool) string {
	values := make([]byte, 1<<n)
	for i := range values {
		values[i] = concepts.Digit(eval(concepts.Point(fmt.Sprintf("%0*b", n, i))))
	}
	return string(values)
}

func Example() {
	d, c, _ := formula.Parse("pump & (grid | fuel) # no cooling")
	fmt.Println(d.Names, c.Eval("011"), concepts.Monotone(c), formula.Format(d, c))
	// Output: [fuel grid pump] true true (pump) & (fuel|grid)
}

func TestParse(t *testing.T) {
	for _, test := range []struct{ text, names, form, table string }{
		{"x1&x2 | !x3", "x1 x2 x3", "DNF", "10101011"},
		{"(x1 ∧ x2) ∨ ¬x3", "x1 x2 x3", "DNF", "10101011"},
		{"x1 && x2 ||\r\n\t~x3;", "x1 x2 x3", "DNF", "10101011"},
		{"x2", "x1 x2", "DNF", "0101"},
		{"0", "x1", "DNF", "00"},
		{"1", "x1", "DNF", "11"},
		{"x1&!x1 | x2&0 | x1&x2&1", "x1 x2", "DNF", "0001"},
		{"(x1|x2) & (!x1|!x2)", "x1 x2", "CNF", "0110"},
		{"x1 | x2 ^ x3 & x1", "x1 x2 x3", "Circuit", "00111111"},
		{"e10 & !e2", "e2 e10", "DNF", "0100"},
		{"x1 & !x0", "x0 x1", "DNF", "0100"},
		{`"a b" & !é-1[0]`, "a b é-1[0]", "DNF", "0010"},
		{"variables b a; b", "b a", "DNF", "0011"},
		{"variables & a", "a variables", "DNF", "0001"},
		{"g = a ^ b; h = !g; h & a", "a b", "Circuit", "0001"},
	} {
		d, c, err := formula.Parse(test.text)
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
			continue
		}
		got := []string{strings.Join(d.Names, " "), fmt.Sprintf("%T", c), table(d.N(), c.Eval)}
		if want := []string{test.names, "*concepts." + test.form, test.table}; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", test.text, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "column 1: found the end, want a variable",
		"x1 &":                     "column 5: found the end",
		"é + x2":                   `column 3: found "+", want an operator`,
		"x1 x2":                    `column 4: found "x2", want an operator`,
		"x1 |\n (x2":               "line 2, column 5: found the end, want an operator (&, | or ^) or )",
		"x1 & 01":                  `column 6: found "01"`,
		`x1 & "open`:               `column 6: found "\""`,
		`""`:                       "column 1: found",
		`"\xff"`:                   "column 1: found",
		"tree.xlm":                 `column 5: found "."`,
		"x16385":                   "more than 16384 variables",
		"x99999999999999999999999": "more than 16384 variables",
		"variables a a; a":         `column 13: "a" is declared twice`,
		"variables a; b":           `"b" is not among the declared`,
		"g = g & a; g":             `"g" is already in use`,
		"G = a & b; g | c":         `"G" is defined, but never used`,
		"f = a & b":                `and then the formula that uses "f"`,
		strings.Repeat("(", 1e6):   "nested more than",
		strings.Repeat("!", 1e6):   "nested more than",
	} {
		_, _, err := formula.Parse(text)
		if _, ok := errors.AsType[*formula.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestPositionsAndNames(t *testing.T) {
	d := concepts.Assignments{Names: []string{"x0", "x1", "pump"}}
	for text, want := range map[string]string{
		"x1&!x3":  "x0&!pump",
		"x2&pump": `"x1"&pump`,
		`"x1"|x0`: `x0 | "x1"`,
		"x0&x1":   "column 4: x1 is the name of variable 2, but also means variable 1: quote names, or use only x1…x3",
		"x4":      `column 1: "x4" is not one of the 3 variables`,
	} {
		c, err := formula.ParseIn(d, text)
		got := fmt.Sprint(err)
		if err == nil {
			got = formula.Format(d, c)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// random returns a formula and, independently of the parser, its function.
func random(r *rand.Rand, depth int, operators string) (string, func(concepts.Point) bool) {
	if depth == 0 || r.IntN(6) == 0 {
		v := r.IntN(5)
		return fmt.Sprint("x", v+1), func(p concepts.Point) bool { return p.Bit(v) }
	}
	op := operators[r.IntN(len(operators))]
	a, f := random(r, depth-1, operators)
	if op == '!' {
		return "!" + a, func(p concepts.Point) bool { return !f(p) }
	}
	b, g := random(r, depth-1, operators)
	return fmt.Sprintf("(%s%c%s)", a, op, b), func(p concepts.Point) bool {
		x, y := f(p), g(p)
		return op == '&' && x && y || op == '|' && (x || y) || op == '^' && x != y
	}
}

func TestRandomFormulas(t *testing.T) {
	r := concepts.Rand(1, "formulas")
	d := concepts.Assignments{Names: []string{"g1", "x1", "a\"\n#", "0", "variables"}}
	for i := range 2000 {
		operators := []string{"&|", "&|!", "&|!^"}[i%3]
		text, eval := random(r, 1+r.IntN(6), operators)
		c, err := formula.ParseIn(d, text)
		if err != nil || table(5, c.Eval) != table(5, eval) {
			t.Fatalf("%s is misread: %v", text, err)
		}
		line := formula.Format(d, c)
		if operators == "&|" && (!concepts.Monotone(c) || strings.Contains(line, "!")) {
			t.Fatalf("%s gained a negation: %s", text, line)
		}
		if back, err := formula.ParseIn(d, line); err != nil || table(5, back.Eval) != table(5, eval) || strings.Contains(line, "\n") {
			t.Fatalf("%s is written as %s: %v", text, line, err)
		}
		if e, back, err := formula.Parse(formula.Document(d, c)); err != nil || !slices.Equal(e.Names, d.Names) || table(5, back.Eval) != table(5, eval) {
			t.Fatalf("%s is saved as %s: %v", text, formula.Document(d, c), err)
		}
	}
}

func TestDeepestTreeIsReadBack(t *testing.T) {
	d := concepts.Variables(concepts.MaxVariables)
	var c concepts.Concept = concepts.Const(true)
	for v := range d.N() {
		c = concepts.NewBranch(v, concepts.Const(v%2 == 0), c)
	}
	back, err := formula.ParseIn(d, formula.Format(d, c))
	if err != nil {
		t.Fatal(err)
	}
	for v := 0; v < d.N(); v += 999 {
		if p := d.Fill(true).Flip(v); back.Eval(p) != c.Eval(p) {
			t.Errorf("wrong where only x%d is 0", v+1)
		}
	}
}
