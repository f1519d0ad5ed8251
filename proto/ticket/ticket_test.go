package ticket_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fallible/fallible/proto/ticket"
)

func TestReadsWhatItWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.ticket")
	want := ticket.Ticket{Contest: "C", Team: `Zoë "Z"`, Address: "[::1]:7400", Token: "secret", ServerName: "example.org"}
	if err := os.WriteFile(path, want.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := ticket.Read(path); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestRefusesWhatIsNoTicket(t *testing.T) {
	for text, want := range map[string]string{
		"id,name":                     "invalid character",
		`{"address":"a"}`:             `no "token"`,
		`{"token":"t"}`:               `no "address"`,
		`{"token":"t","address":"a"}`: `no "server_name"`,
		`{"token":"t","address":"a","server_name":"n","certificate":"x"}`: "damaged",
	} {
		path := filepath.Join(t.TempDir(), "a.ticket")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ticket.Read(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want the path and %q", text, err, want)
		}
	}
}
