package outage

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/fallible/fallible/proto/ticket"
)

// startContest serves the starter in a new current folder, and enrols the team Red.
func startContest(t *testing.T, listen string, flags ...string) {
	t.Chdir(t.TempDir())
	says(t, 0, "wrote contest.yaml", "contest init")
	write(t, "roster.csv", "Name,Team\nAsh,Red\n")
	serve(t, listen, append([]string{"contest.yaml", "--data", "data"}, flags...)...)
	says(t, 0, "enrolled 1 new team", "contest enrol roster.csv")
}

// browse returns a page, which must exist.
func browse(t *testing.T, client *http.Client, address string) string {
	t.Helper()
	reply, err := client.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	page := string(must(io.ReadAll(reply.Body)))
	if reply.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s: %s", address, reply.Status, page)
	}
	return page
}

// explore plays a lesson as Red, and follows each link of its replay, its challenge and the scoreboard.
func explore(t *testing.T, client *http.Client, origin string) {
	replay := says(t, 0, `replay +(\S+)`, "learn --challenge warm-up --ticket tickets/red.ticket")
	if !strings.HasPrefix(replay, origin+"/replay/") {
		t.Fatalf("the replay is at %s, want it under %s", replay, origin)
	}
	for address, text := range map[string]string{
		replay: "proved the last hypothesis right", origin + "/": "<bdi>Red</bdi>", origin + "/challenges/warm-up": "How to play",
	} {
		page := browse(t, client, address)
		wantText(t, page, text)
		for _, link := range regexp.MustCompile(`(?:href|src)="([^#"]+)"`).FindAllStringSubmatch(page, -1) {
			if to := must(must(url.Parse(address)).Parse(link[1])).String(); strings.HasPrefix(to, origin+"/") {
				browse(t, client, to)
			} else if to != "data:," {
				t.Errorf("a link leaves the site: %s", to)
			}
		}
	}
}

func TestPagesBehindAProxy(t *testing.T) {
	for name, path := range map[string]string{"at its root": "", "under a path": "/courses/learning"} {
		t.Run(name, func(t *testing.T) {
			free := must(net.Listen("tcp", anyPort))
			pages := free.Addr().String()
			proxy := httptest.NewTLSServer(http.StripPrefix(path, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: pages})))
			defer proxy.Close()
			free.Close()
			startContest(t, anyPort, "--web", pages, "--web-url", proxy.URL+path+"/")
			explore(t, proxy.Client(), proxy.URL+path)
		})
	}
}

// The test of a class runs itself twice more, each time in a network namespace of
// its own. This variable says which part the process plays.
const part = "FALLIBLE_TEST_PART"

// The two ends of the only cable, which leads nowhere else.
const hostAddress, studentAddress = "192.0.2.1", "192.0.2.2"

func TestAStudentOnAnotherMachine(t *testing.T) {
	again := func(as string, namespaces ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "unshare", append(namespaces, "--net", must(os.Executable()), "-test.run=^"+t.Name()+"$")...)
		cmd.Env = append(os.Environ(), part+"="+as)
		return cmd
	}
	switch os.Getenv(part) {
	case "host":
		playHost(t, again("student"))
	case "student":
		playStudent(t)
	default:
		out, err := exec.Command("unshare", "--map-root-user", "--net", "ip", "link", "add", "name", "trial", "type", "veth").CombinedOutput()
		if err != nil && os.Getenv("FALLIBLE_TEST_ALL") == "" {
			t.Skipf("this needs network namespaces, unshare and ip: %v %s", err, out)
		}
		if out, err := again("host", "--map-root-user").CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
}

func ip(t *testing.T, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if out, err := exec.Command("ip", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatalf("ip %s: %v: %s", command, err, out)
		}
	}
}

// playHost lays the cable to the student's namespace, and serves a contest on it.
// Each side writes a line when it is ready for the other to go on.
func playHost(t *testing.T, student *exec.Cmd) {
	toStudent, fromStudent := must(student.StdinPipe()), bufio.NewReader(must(student.StdoutPipe()))
	if err := student.Start(); err != nil {
		t.Fatal(err)
	}
	must(fromStudent.ReadString('\n'))
	ip(t, "link set lo up", fmt.Sprint("link add name hall type veth peer name seat netns ", student.Process.Pid),
		"address add "+hostAddress+"/24 dev hall", "link set hall up")
	fmt.Fprintln(toStudent)
	must(fromStudent.ReadString('\n'))
	eventually(t, "the cable is live", func() bool { return must(net.InterfaceByName("hall")).Flags&net.FlagRunning != 0 })

	startContest(t, ":7400") // it must find its own address, for the tickets and the links
	wantText(t, browse(t, http.DefaultClient, "http://127.0.0.1:7480/"), "<bdi>Red</bdi>")
	fmt.Fprintln(toStudent, must(os.Getwd()))
	out := must(io.ReadAll(fromStudent))
	if err := student.Wait(); err != nil {
		t.Errorf("the student: %v\n%s", err, out)
	}
}

func playStudent(t *testing.T) {
	fromHost := bufio.NewReader(os.Stdin)
	fmt.Println()
	must(fromHost.ReadString('\n'))
	ip(t, "address add "+studentAddress+"/24 dev seat", "link set seat up")
	fmt.Println()
	t.Chdir(strings.TrimSpace(must(fromHost.ReadString('\n'))))

	red, roots := must(ticket.Read("tickets/red.ticket")), x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(red.Certificate))
	browser := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: red.ServerName}}}
	explore(t, browser, "https://"+hostAddress+":7480")

	reply, err := browser.Get("http://" + hostAddress + ":7480/")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if page := string(must(io.ReadAll(reply.Body))); reply.StatusCode == http.StatusOK || strings.Contains(page, "Red") {
		t.Errorf("in plain text, another machine gets %s: %s", reply.Status, page)
	}
}
