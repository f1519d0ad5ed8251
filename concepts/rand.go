package concepts

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Rand returns the stream of random numbers that a seed gives for a purpose.
// Streams for different purposes are independent, and none reveals the seed.
func Rand(seed uint64, purpose string) *rand.Rand {
	key := append(binary.LittleEndian.AppendUint64(nil, seed), purpose...)
	return rand.New(rand.NewChaCha8(sha256.Sum256(key)))
}
