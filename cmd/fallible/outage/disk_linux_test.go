package outage

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/fallible/fallible/proto/wire"
)

// limitFiles makes the daemon's writes fail past an offset in any file. That is a
// full disk to one process, and needs no privilege.
func (s *server) limitFiles(bytes uint64) {
	if err := unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
		s.t.Fatal(err)
	}
}

func TestFullDisk(t *testing.T) {
	flags := slices.Concat(liar, []string{"--data", t.TempDir()})
	s := serve(t, anyPort, flags...)
	teacher := s.teacher()
	w := newWitness(t, teacher)
	w.watch(func() {
		w.progress(20)
		s.limitFiles(1<<20 + 1000) // so a write stops in the middle of a page
		s.awaitHealth("NOT_SERVING", 1)
		if _, err := teacher.MMQ(t.Context(), batch(w.id, point(900_000))); wire.Reason(err) != wire.StorageUnavailable {
			t.Errorf("on a full disk, a new point gets %v", err)
		}
		if _, err := teacher.OpenLesson(t.Context(), nil); wire.Reason(err) != wire.StorageUnavailable {
			t.Errorf("on a full disk, a new lesson gets %v", err)
		}
		if _, err := teacher.MMQ(t.Context(), batch(w.id, point(0))); err != nil {
			t.Errorf("on a full disk, an old point gets %v", err)
		}
		s.limitFiles(unix.RLIM_INFINITY)
		s.awaitHealth("SERVING", 0)
		w.progress(50)
	})
	w.drain()
	kill(t, s.Cmd)
	wantText(t, s.log.String(), "storage has failed")
	wantText(t, s.log.String(), "storage works again")
	serve(t, s.address, flags...)
	w.testify()
}

func TestTerminateShutsDownCleanly(t *testing.T) {
	flags := slices.Concat(liar, []string{"--data", t.TempDir(), "--log-level", "debug"})
	s := serve(t, anyPort, flags...)
	w := newWitness(t, s.teacher())
	w.watch(func() {
		w.progress(50)
		if err := s.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		if err := s.Wait(); err != nil || strings.Contains(s.log.String(), "level=ERROR") || strings.Contains(s.log.String(), w.id) {
			t.Errorf("serve ends with %v, and should have logged no error and no id:\n%s", err, &s.log)
		}
		serve(t, s.address, flags...)
		w.progress(20)
	})
	w.drain()
	w.testify()
}
