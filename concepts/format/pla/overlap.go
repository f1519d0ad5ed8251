package pla

import (
	"errors"
	"fmt"
)

// A cube is the inputs of a row: 0, 1 or - for each.
type cube []byte

// maxSteps bounds the cells that the search for an overlap looks at, to about a
// second's worth. A full truth table needs a few for each of its own.
const maxSteps = 1 << 28

var errTangled = errors.New("the ON-set and the OFF-set are too large to be checked against each other: if they are disjoint, change .type to f")

// refuseOverlap returns an error if some point is in a cube of both sets, as
// Espresso does. It reorders them.
func refuseOverlap(on, off []cube) error {
	steps := 0
	// search is given cubes that do not conflict before variable v. It parts the
	// pairs of them that do not conflict at v either into three sets of pairs.
	var search func(on, off []cube, v int) error
	search = func(on, off []cube, v int) error {
		steps += len(on) + len(off)
		switch {
		case len(on) == 0 || len(off) == 0:
			return nil
		case v == len(on[0]):
			return fmt.Errorf("the rows %.80s and %.80s make the output both ON and OFF", on[0], off[0])
		case steps > maxSteps:
			return errTangled
		}
		if err := search(gather(on, v, '0', '-'), gather(off, v, '0', '0'), v+1); err != nil {
			return err
		}
		if err := search(gather(on, v, '1', '-'), gather(off, v, '1', '1'), v+1); err != nil {
			return err
		}
		return search(on, gather(off, v, '-', '-'), v+1)
	}
	return search(on, off, 0)
}

// gather moves to the front the cubes that have a or b at v, and returns those.
func gather(cubes []cube, v int, a, b byte) []cube {
	n := 0
	for i, c := range cubes {
		if c[v] == a || c[v] == b {
			cubes[i], cubes[n] = cubes[n], c
			n++
		}
	}
	return cubes[:n]
}
