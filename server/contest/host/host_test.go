package host

import (
	"net"
	"net/netip"
	"strings"
	"testing"
)

func TestWhereTeamsAreToldToLook(t *testing.T) {
	for _, c := range []struct {
		flags              Options
		calls, pages, want string
	}{
		{Options{}, "127.0.0.1:1", "127.0.0.1:2", "127.0.0.1:1 http://127.0.0.1:2"},
		{Options{}, "192.0.2.7:1", "192.0.2.7:2", "192.0.2.7:1 https://192.0.2.7:2"},
		{Options{Advertise: "example.org"}, "[::]:1", "[::]:2", "example.org:1 https://example.org:2"},
		{Options{Advertise: "example.org:443"}, "[::]:1", "127.0.0.1:2", "example.org:443 http://127.0.0.1:2"},
		{Options{Advertise: "2001:db8::7"}, "[::]:1", "[::]:2", "[2001:db8::7]:1 https://[2001:db8::7]:2"},
		{Options{Advertise: "example.org", Pages: "https://example.net/"}, "[::]:1", "[::1]:2", "example.org:1 https://example.net"},
		{Options{Advertise: "https://example.org"}, "[::]:1", "[::]:2", "--advertise wants HOST"},
		{Options{Advertise: "example.org", Pages: "example.net/board"}, "[::]:1", "[::]:2", "--web-url wants a URL"},
	} {
		tcp := func(text string) *net.TCPAddr { return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(text)) }
		address, pages, err := c.flags.addresses(tcp(c.calls), tcp(c.pages))
		if got := address + " " + pages; got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
