package challenge

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/formula"
	"github.com/fallible/fallible/concepts/generate"
)

// isFile reports whether text is meant as a file's name. Outside quotes, no
// formula has a dot or a slash.
func isFile(text string) bool {
	return format.Known(text) || !generate.Is(text) && !strings.ContainsAny(text, `"#&|^`) && strings.ContainsAny(text, `./\`)
}

// always returns the generator that draws c every time.
func always(d concepts.Domain, c concepts.Concept) generate.Generator {
	return generate.Generator{Domain: d, Class: concepts.ClassOf(d, c), Draw: func(*rand.Rand) concepts.Concept { return c }}
}

func (r *Recipe) readTarget(env Env) (err error) {
	switch {
	case strings.TrimSpace(r.Target) == "":
		return errors.New("there is no target: give a file, a formula or a generator")
	case isFile(r.Target):
		f, included, err := env.read(r.Target, r.Output)
		if err != nil {
			return err
		}
		r.target, r.Rules.Output, r.Included = always(f.Domain, f.Concept), f.Output, included
	case r.Output != "":
		return errors.New("only a file has outputs to choose from")
	case generate.Is(r.Target):
		r.Generated = true
		r.target, err = generate.Parse(r.Target)
	default:
		d, c, err := formula.Parse(r.Target)
		if err != nil {
			return fmt.Errorf("the target formula: %w", err)
		}
		r.target = always(d, c)
	}
	r.Rules = concepts.Rules{
		Domain: r.target.Domain, Output: r.Rules.Output, Class: r.target.Class, Size: r.target.Size, Width: r.target.Width, Proper: r.Proper,
	}
	return err
}

// readRegion reads a file, formula or generator over the target's domain.
func (r *Recipe) readRegion(env Env, text string) (err error) {
	var c concepts.Concept
	domain := concepts.Boolean(r.Rules.Domain)
	switch {
	case isFile(text):
		var f format.Function
		if f, _, err = env.read(text, ""); err == nil {
			c, err = format.Align(f.Domain, f.Concept, domain)
		}
	case generate.Is(text):
		if r.region, err = generate.Parse(text); err == nil && r.region.Domain.String() != r.Rules.Domain.String() {
			err = fmt.Errorf("it is over %v, and the target over %v", r.region.Domain, r.Rules.Domain)
		} else if concepts.HasOutputs(r.region.Domain) {
			err = errors.New("it is a machine with outputs, and not a set of words")
		}
		return err
	default:
		c, err = format.ParseLine(domain, text)
	}
	if err == nil {
		r.region = always(domain, c)
	}
	return err
}
