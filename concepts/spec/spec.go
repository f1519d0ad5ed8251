// Package spec reads the notation name:key=value,key=value in which users name
// generators, oracles and wrappers.
package spec

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Spec is a name with settings. Read every setting that the name may have,
// then call [Spec.Err] once.
type Spec struct {
	Name string

	unread map[string]string
	known  []string
	err    error
}

// Parse splits text into a name and settings. The value of a key listed in rest
// runs to the end of the text, so it may hold commas.
func Parse(text string, rest ...string) *Spec {
	name, settings, _ := strings.Cut(text, ":")
	s := &Spec{Name: strings.TrimSpace(name), unread: map[string]string{}}
	for strings.TrimSpace(settings) != "" {
		setting, after, _ := strings.Cut(settings, ",")
		key, value, ok := strings.Cut(setting, "=")
		key = strings.TrimSpace(key)
		if ok && slices.Contains(rest, key) {
			_, value, _ = strings.Cut(settings, "=")
			after = ""
		}
		if !ok {
			s.Failf("%q is not of the form key=value", setting)
		} else if s.Has(key) {
			s.Failf("%s is set twice", key)
		}
		s.unread[key], settings = strings.TrimSpace(value), after
	}
	return s
}

// Has reports whether key is set and has not been read.
func (s *Spec) Has(key string) bool {
	_, ok := s.unread[key]
	return ok
}

// Require fails the spec unless all the keys are set. Call it before reading them.
func (s *Spec) Require(keys ...string) {
	for _, key := range keys {
		if !s.Has(key) {
			s.Failf("%s= is missing", key)
		}
	}
}

func (s *Spec) take(key string) (string, bool) {
	value, ok := s.unread[key]
	delete(s.unread, key)
	s.known = append(s.known, key)
	return value, ok
}

// Text returns the value of key, which must be one of the choices if any are
// given, or fallback if it is not set.
func (s *Spec) Text(key, fallback string, choices ...string) string {
	value, ok := s.take(key)
	if !ok {
		return fallback
	}
	if len(choices) > 0 && !slices.Contains(choices, value) {
		s.Failf("%s is %q, want one of %s", key, value, strings.Join(choices, ", "))
		return fallback
	}
	return value
}

// Int returns the value of key, from low to high, or fallback if it is not set.
func (s *Spec) Int(key string, fallback, low, high int) int {
	return number(s, key, fallback, low, high, "a whole number", strconv.Atoi)
}

// Range returns the ends of a value such as 2..6 or 2-6, from low to high. A single
// number, or fallback if the key is not set, is both ends.
func (s *Spec) Range(key string, fallback, low, high int) (from, to int) {
	first, last, isRange := strings.Cut(strings.Replace(s.unread[key], "..", "-", 1), "-")
	if !isRange || first == "" {
		n := s.Int(key, fallback, low, high)
		return n, n
	}
	text, _ := s.take(key)
	from, badFrom := strconv.Atoi(first)
	to, badTo := strconv.Atoi(last)
	if badFrom != nil || badTo != nil || from < low || to < from || high < to {
		s.Failf("%s is %q, want a rising range within %d..%d", key, text, low, high)
		return fallback, fallback
	}
	return from, to
}

// Float returns the value of key, from low to high, or fallback if it is not set.
func (s *Spec) Float(key string, fallback, low, high float64) float64 {
	parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	return number(s, key, fallback, low, high, "a number", parse)
}

func number[T int | float64](s *Spec, key string, fallback, low, high T, kind string, parse func(string) (T, error)) T {
	text, ok := s.take(key)
	if !ok {
		return fallback
	}
	if value, err := parse(text); err == nil && low <= value && value <= high {
		return value
	}
	s.Failf("%s is %q, want %s from %v to %v", key, text, kind, low, high)
	return fallback
}

// Pass hands the unread settings on to another name, and returns the two as text.
func (s *Spec) Pass(name string) string {
	separator := ":"
	for _, key := range slices.Sorted(maps.Keys(s.unread)) {
		name, separator = name+separator+key+"="+s.unread[key], ","
	}
	clear(s.unread)
	return name
}

// Failf records a mistake. Only the first is kept.
func (s *Spec) Failf(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("%s: %w", s.Name, fmt.Errorf(format, args...))
	}
}

// Err returns a setting that nobody read, or else the first other mistake. The
// order matters: a misspelt key also makes the right one seem missing.
func (s *Spec) Err() error {
	for _, key := range slices.Sorted(maps.Keys(s.unread)) {
		switch {
		case s.unread[key] == "" && s.err != nil:
		case len(s.known) == 0:
			return fmt.Errorf("%s: takes no settings, but has %q", s.Name, key)
		default:
			return fmt.Errorf("%s: unknown setting %q; it takes %s", s.Name, key, strings.Join(s.known, ", "))
		}
	}
	return s.err
}
