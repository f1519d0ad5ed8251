package course

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// maxText bounds a contest's file. It is ample for a thousand challenges.
const maxText = 1 << 20

// document returns the root of the one YAML document in data.
func document(data []byte) (*yaml.Node, error) {
	if len(data) > maxText {
		return nil, fmt.Errorf("it is larger than %d MiB", maxText>>20)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty: `fallible contest init` writes one to start from")
	} else if err != nil {
		return nil, syntax(err)
	}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, syntax(err)
	} else if err == nil && second.Content[0].Tag != "!!null" {
		return nil, fmt.Errorf("line %d: a second document starts here", second.Line)
	}
	return first.Content[0], nil
}

func syntax(err error) error {
	return fmt.Errorf("%s (YAML is saved as UTF-8 and indented with spaces, and a formula or a text with \": \" needs quotes)",
		strings.TrimPrefix(err.Error(), "yaml: "))
}

// A field is a key, and what reads its value.
type field struct {
	key  string
	read func(*yaml.Node) error
}

// mapping reads a node that has no keys but those of the fields, each at most once.
func mapping(node *yaml.Node, what string, fields ...field) (lines, error) {
	at := lines{"": node.Line}
	if node.Kind != yaml.MappingNode {
		return at, &lineError{node.Line, fmt.Errorf("%s must consist of lines like key: value", what)}
	}
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, line := pair[0].Value, pair[0].Line
		i := slices.Index(keys, key)
		if i < 0 {
			return at, &lineError{line, fmt.Errorf("unknown key %q: those of %s are %s", key, what, strings.Join(keys, ", "))}
		} else if at.has(key) {
			return at, &lineError{line, fmt.Errorf("%s is set on line %d already", key, at[key])}
		}
		at[key] = line
		err := fields[i].read(resolve(pair[1]))
		if _, placed := errors.AsType[*lineError](err); placed {
			return at, err
		} else if err != nil {
			return at, at.errorf(key, "%w", err)
		}
	}
	return at, nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func sequence(to *[]*yaml.Node) func(*yaml.Node) error {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
			return errors.New("it must be a list, each item starting with a dash")
		}
		for _, item := range node.Content {
			*to = append(*to, resolve(item))
		}
		return nil
	}
}

// scalar reads a value as it is written, so that YAML's own guesses at types, such
// as 010 for 8, play no part.
func scalar[T any](to *T, parse func(string) (T, error)) func(*yaml.Node) error {
	return func(node *yaml.Node) (err error) {
		switch {
		case node.Kind != yaml.ScalarNode:
			return errors.New("it must be a single value")
		case node.Style&yaml.TaggedStyle != 0:
			return errors.New("YAML takes a leading ! for a tag: put the value in quotes")
		case strings.TrimSpace(node.Value) == "":
			return errors.New("it has no value")
		}
		*to, err = parse(strings.TrimSpace(node.Value))
		return err
	}
}

func text(to *string) func(*yaml.Node) error {
	return scalar(to, func(s string) (string, error) { return s, nil })
}

func truth(to *bool) func(*yaml.Node) error {
	return scalar(to, func(s string) (value bool, err error) {
		if yaml.Unmarshal([]byte(s), &value) != nil {
			err = fmt.Errorf("%q is neither true nor false", s)
		}
		return value, err
	})
}

func whole(to *int, low, high int) func(*yaml.Node) error {
	return scalar(to, func(s string) (int, error) {
		if n, err := strconv.Atoi(s); err == nil && low <= n && n <= high {
			return n, nil
		}
		return 0, fmt.Errorf("%q is not a whole number from %d to %d, in digits alone", s, low, high)
	})
}

func decimal(to *float64, low, high float64) func(*yaml.Node) error {
	return scalar(to, func(s string) (float64, error) {
		if x, err := strconv.ParseFloat(s, 64); err == nil && low <= x && x <= high {
			return x, nil
		}
		return 0, fmt.Errorf("%q is not a number from %v to %v, with a point before any decimals", s, low, high)
	})
}

// share reads 0.25 or 25%.
func share(to *float64, high float64) func(*yaml.Node) error {
	return scalar(to, func(s string) (float64, error) {
		number, inPercent := strings.CutSuffix(s, "%")
		x, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if inPercent {
			x /= 100
		}
		if err == nil && 0 <= x && x <= high {
			return x, nil
		}
		return 0, fmt.Errorf("%q is not a share from 0%% to %s, written like 25%% or 0.25", s, percent(high))
	})
}

func moment(to *time.Time) func(*yaml.Node) error { return scalar(to, ParseTime) }
