//go:build !linux

package memory

import "math"

// allowance knows of no limit but the machine's.
func allowance(uint64) uint64 { return math.MaxUint64 }
