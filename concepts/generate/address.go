package generate

import (
	"math/rand/v2"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/spec"
)

func addressing(s *spec.Spec) Generator {
	return addresses(s.Int("n", 8, 1, concepts.MaxAddressPoints), 1, concepts.ClassAddressing)
}

func parityAddressing(s *spec.Spec) Generator {
	n := s.Int("n", 8, 1, concepts.MaxAddressPoints)
	most := concepts.MaxAddressPoints / n
	return addresses(n, s.Int("columns", min(n, most), 1, most), concepts.ClassParityAddressing)
}

// addresses draws the matrix and the column uniformly.
func addresses(bits, columns int, class concepts.Class) Generator {
	d := concepts.Addresses{Bits: bits, Columns: columns}
	draw := func(r *rand.Rand) concepts.Concept {
		matrix := make([]byte, bits*columns)
		for i := range matrix {
			matrix[i] = concepts.Digit(coin(r))
		}
		a, err := concepts.NewAddress(d, string(matrix), r.IntN(columns))
		if err != nil {
			panic(err) // the matrix and the column fit the domain
		}
		return a
	}
	return Generator{Domain: d, Class: class, Draw: draw}
}
