package memory

import (
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"
)

// arena is the address space that Go reserves at a time, so the last is of no use.
const arena = 64 << 20

var containerLimit = sync.OnceValues(memlimit.FromCgroup)

// allowance returns the most that the runtime, which has mapped so much, may hold
// under the limits of a container and of ulimit.
func allowance(mapped uint64) uint64 {
	most := uint64(math.MaxUint64)
	if limit, err := containerLimit(); err == nil {
		most = limit
	}
	var addressed, data, other uint64 // in pages
	statm, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(statm), &addressed, &other, &other, &other, &other, &data); err != nil {
		return most
	}
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: addressed, unix.RLIMIT_DATA: data} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
			left := limit.Cur - min(limit.Cur, pages*uint64(os.Getpagesize()))
			most = min(most, max(mapped+left, 2*arena)-arena)
		}
	}
	return most
}
