package outage

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/fallible/fallible/cmd/fallible/cli"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// With this variable set, the test binary is the program.
const asProgram = "FALLIBLE_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main(cli.Builtin()))
	}
	os.Exit(m.Run())
}

// must returns the result of a call that cannot fail.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// patience is longer than anything here takes on a slow machine.
const patience = 3 * time.Minute

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// program returns a command that is killed, at the latest, when the test ends.
func program(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	cmd := exec.CommandContext(ctx, must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "FALLIBLE_TICKET=", "FALLIBLE_DATA=")
	t.Cleanup(func() { cancel(); _ = cmd.Wait() })
	return cmd
}

// run runs a command in this process, and returns its exit status and all that it printed.
func run(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = cli.Run(t.Context(), cli.Builtin(), args, strings.NewReader(""), &out, &errs)
	return status, out.String(), errs.String()
}

// succeed returns the output of a command that must succeed.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	status, stdout, stderr := run(t, args...)
	if status != 0 {
		t.Fatalf("fallible %q exits with %d: %s%s", args, status, stdout, stderr)
	}
	return stdout
}

// A server is a `serve` process.
type server struct {
	*exec.Cmd
	t       *testing.T
	address string
	output  *bufio.Reader // after the first line
	log     bytes.Buffer  // to be read once the process has ended
}

const anyPort = "127.0.0.1:0"

// serve starts a daemon and waits until it listens.
func serve(t *testing.T, address string, args ...string) *server {
	t.Helper()
	s := &server{Cmd: program(t, append([]string{"serve", "--listen", address}, args...)...), t: t}
	s.Stderr = &s.log
	s.output = bufio.NewReader(must(s.StdoutPipe()))
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := s.output.ReadString('\n')
	var ok bool
	s.address, ok = strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !ok {
		t.Fatalf("serve printed %q and ended with %v: %s", line, s.Wait(), &s.log)
	}
	return s
}

// kill ends a process with no warning, as kill -9 does.
func kill(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if cmd.Wait() == nil {
		t.Fatal("the process had finished before it was killed")
	}
}

// teacher returns a client that never retries, and reconnects at once.
func (s *server) teacher() pb.TeacherServiceClient {
	quick := grpc.ConnectParams{MinConnectTimeout: patience}
	quick.Backoff.BaseDelay, quick.Backoff.MaxDelay = 10*time.Millisecond, 10*time.Millisecond
	conn := must(grpc.NewClient(s.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithConnectParams(quick)))
	s.t.Cleanup(func() { conn.Close() })
	return pb.NewTeacherServiceClient(conn)
}

// awaitHealth waits until `fallible health` prints the word, and checks its exit status.
func (s *server) awaitHealth(word string, want int) {
	s.t.Helper()
	var status int
	eventually(s.t, "health is "+word, func() bool {
		var stdout string
		status, stdout, _ = run(s.t, "health", "--server", s.address)
		return stdout == word+"\n"
	})
	if status != want {
		s.t.Errorf("health prints %s and exits with %d, want %d", word, status, want)
	}
}
