package outage

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	pb "github.com/fallible/fallible/proto/fallible/v1"
)

func TestTheDaemonOutlivesTheReaderOfItsLog(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	s := &server{t: t, Cmd: program(t, "serve", "x1", "--listen", anyPort, "--data", t.TempDir(), "--log-level", "debug")}
	s.Stdout, s.Stderr = writer, writer
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	writer.Close()
	s.address = strings.TrimSpace(strings.TrimPrefix(must(bufio.NewReader(reader).ReadString('\n')), "listening on "))
	reader.Close()
	for range 3 { // each call is logged
		if _, err := s.teacher().OpenLesson(t.Context(), new(pb.OpenLessonRequest)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestClientsPassByTheWebProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the proxy was asked to %s %s", r.Method, r.Host)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	// Go exempts "localhost" from a proxy only in lower case.
	address := strings.Replace(serve(t, anyPort, "x1", "--data", t.TempDir()).address, "127.0.0.1", "LOCALHOST", 1)
	for _, args := range [][]string{{"health", "--wait", "1m"}, {"learn"}} {
		cmd := program(t, append(args, "--server", address)...)
		cmd.Env = append(cmd.Env, "HTTPS_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", args[0], err, out)
		}
	}
}
