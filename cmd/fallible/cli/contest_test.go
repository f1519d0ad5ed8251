package cli

import (
	"net"
	"net/netip"
	"strings"
	"testing"
)

func TestWhereTeamsAreToldToLook(t *testing.T) {
	for _, c := range []struct {
		flags              hostFlags
		calls, pages, want string
	}{
		{hostFlags{}, "127.0.0.1:1", "127.0.0.1:2", "127.0.0.1:1 http://127.0.0.1:2"},
		{hostFlags{}, "192.0.2.7:1", "192.0.2.7:2", "192.0.2.7:1 https://192.0.2.7:2"},
		{hostFlags{advertise: "example.org"}, "[::]:1", "[::]:2", "example.org:1 https://example.org:2"},
		{hostFlags{advertise: "example.org:443"}, "[::]:1", "127.0.0.1:2", "example.org:443 http://127.0.0.1:2"},
		{hostFlags{advertise: "2001:db8::7"}, "[::]:1", "[::]:2", "[2001:db8::7]:1 https://[2001:db8::7]:2"},
		{hostFlags{advertise: "example.org", pages: "https://example.net/"}, "[::]:1", "[::1]:2", "example.org:1 https://example.net"},
		{hostFlags{advertise: "https://example.org"}, "[::]:1", "[::]:2", "--advertise wants HOST"},
		{hostFlags{advertise: "example.org", pages: "example.net/board"}, "[::]:1", "[::]:2", "--web-url wants a URL"},
	} {
		tcp := func(text string) *net.TCPAddr { return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(text)) }
		address, pages, err := c.flags.addresses(tcp(c.calls), tcp(c.pages))
		if got := address + " " + pages; got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

func TestSheetsHoldNoFormula(t *testing.T) {
	var sheet strings.Builder
	if err := writeSheet(&sheet, [][]string{{"=1+1", "@A1", "-2", "+2", "\t=1", "a;=1", `a;"=1`, "007", "a-b", "Zoë"}}); err != nil {
		t.Fatal(err)
	}
	if want := "\ufeff'=1+1,'@A1,'-2,'+2,'\t=1,a;'=1,\"a;'\"\"=1\",007,a-b,Zoë\n"; sheet.String() != want {
		t.Errorf("got %q, want %q", &sheet, want)
	}
}
