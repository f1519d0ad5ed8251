package certificate_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/fallible/fallible/server/contest/certificate"
)

func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// issued returns a certificate from a private authority, without its chain, and its key.
func issued(names ...string) (certificatePEM, keyPEM []byte) {
	_, authorityKey, _ := ed25519.GenerateKey(nil)
	public, key, _ := ed25519.GenerateKey(nil)
	leaf := &x509.Certificate{DNSNames: names, NotAfter: time.Now().Add(time.Hour)}
	der := ok(x509.CreateCertificate(rand.Reader, leaf, &x509.Certificate{Subject: pkix.Name{CommonName: "authority"}}, public, authorityKey))
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: ok(x509.MarshalPKCS8PrivateKey(key))})
}

// arriving is a listener whose one connection seems to arrive at an address.
type arriving struct {
	net.Listener
	conn connection
}

type connection struct {
	net.Conn
	local net.IP
}

func (l arriving) Accept() (net.Conn, error) { return l.conn, nil }
func (c connection) LocalAddr() net.Addr     { return &net.TCPAddr{IP: c.local} }

func TestWhatTicketsSayVerifiesOffLoopback(t *testing.T) {
	own := ok(certificate.New())
	chain, key := issued("*.example.org")
	for _, id := range []*certificate.Identity{ok(certificate.Parse(own, own, time.Now())), ok(certificate.Parse(chain, key, time.Now()))} {
		if strings.Contains(id.Trust, "PRIVATE") {
			t.Fatal("tickets would carry the key")
		}
		near, far := net.Pipe()
		defer near.Close()
		if _, encrypted := ok(id.OffLoopback(arriving{conn: connection{near, net.IPv6loopback}}).Accept()).(*tls.Conn); encrypted {
			t.Error("a connection over loopback needs TLS")
		}
		server := ok(id.OffLoopback(arriving{conn: connection{near, net.IPv4(192, 0, 2, 1)}}).Accept()).(*tls.Conn)
		go func() { _ = server.Handshake() }()
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM([]byte(id.Trust))
		if err := tls.Client(far, &tls.Config{RootCAs: roots, ServerName: id.ServerName}).Handshake(); err != nil {
			t.Errorf("%s: %v", id.ServerName, err)
		}
	}
}

func TestRefusesACertificateThatNoClientWouldAccept(t *testing.T) {
	chain, key := issued("example.org")
	nameless, itsKey := issued()
	refusal := func(_ *certificate.Identity, err error) error { return err }
	for want, err := range map[string]error{
		"valid only from":             refusal(certificate.Parse(chain, key, time.Now().Add(2*time.Hour))),
		"does not match":              refusal(certificate.Parse(chain, itsKey, time.Now())),
		"no subject alternative name": refusal(certificate.Parse(nameless, itsKey, time.Now())),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
