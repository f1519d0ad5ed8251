package source

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/formula"
)

// CheckName says why a variable or a letter cannot have the name, if it cannot.
func CheckName(name string) error {
	switch {
	case !utf8.ValidString(name):
		return fmt.Errorf("the name %.40q is not in UTF-8: save the file in that encoding", name)
	case len(name) > formula.MaxName:
		return fmt.Errorf("the name that starts with %.40q is longer than %d bytes", name, formula.MaxName)
	}
	return nil
}

// Variables returns the domain with the given names. A variable without one is
// called xk after its place, and repeats of a name become name_2, name_3…
func Variables(names []string) concepts.Assignments {
	d := concepts.Variables(len(names))
	first := map[string]int{}
	for v, name := range slices.Backward(names) {
		first[name] = v
	}
	repeats := map[string]int{}
	for v, name := range names {
		if name == "" {
			name = d.Names[v]
		}
		d.Names[v] = name
		for owner, taken := first[name]; taken && owner != v; owner, taken = first[d.Names[v]] {
			repeats[name]++
			d.Names[v] = name + "_" + strconv.Itoa(repeats[name]+1)
		}
		first[d.Names[v]] = v
	}
	return d
}

// OutputName returns a name that no input has. ABC insists on that.
func OutputName(inputs []string) string {
	name := "f"
	for slices.Contains(inputs, name) {
		name += "_"
	}
	return name
}

// Escaped is the comment by which a file says that [Escape] wrote its names.
// Without it, a percent sign is just that.
const Escaped = "names are percent-encoded"

// Escape returns names that a format can hold, and whether any had to change. No
// format holds what is not printable; unfit says what else this one does not.
func Escape(names []string, unfit func(rune) bool) ([]string, bool) {
	bad := func(r rune) bool { return !unicode.IsPrint(r) || unfit(r) }
	if !slices.ContainsFunc(names, func(name string) bool { return strings.ContainsFunc(name, bad) }) {
		return names, false
	}
	escaped := make([]string, len(names))
	for i, name := range names {
		var text []byte
		for _, r := range name {
			if r != '%' && !bad(r) {
				text = utf8.AppendRune(text, r)
				continue
			}
			for _, b := range []byte(string(r)) {
				text = fmt.Appendf(text, "%%%02X", b)
			}
		}
		escaped[i] = string(text)
	}
	return escaped, true
}

// Name returns the name that a file means, having checked it.
func Name(written string, escaped bool) (name string, err error) {
	name = written
	if escaped {
		if name, err = url.PathUnescape(written); err != nil {
			return "", err
		}
	}
	return name, CheckName(name)
}
