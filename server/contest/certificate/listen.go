package certificate

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/peer"
)

// Credentials returns those of a gRPC server that speaks TLS, but also lets in a
// client that does not: a health probe, or a student who forgot the ticket and can
// then be told so. The server must ask [Encrypted] before it accepts a token.
func (id *Identity) Credentials() credentials.TransportCredentials {
	return optional{credentials.NewTLS(id.config())}
}

// Encrypted reports whether a call came over TLS.
func Encrypted(ctx context.Context) bool {
	p, ok := peer.FromContext(ctx)
	if ok {
		_, ok = p.AuthInfo.(credentials.TLSInfo)
	}
	return ok
}

type optional struct {
	credentials.TransportCredentials
}

// handshake is the first byte that a TLS client sends.
const handshake = 22

func (o optional) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	first := make([]byte, 1)
	if _, err := io.ReadFull(conn, first); err != nil {
		return nil, nil, err
	}
	conn = rewound{conn, io.MultiReader(bytes.NewReader(first), conn)}
	if first[0] != handshake {
		return insecure.NewCredentials().ServerHandshake(conn)
	}
	return o.TransportCredentials.ServerHandshake(conn)
}

func (o optional) Clone() credentials.TransportCredentials {
	return optional{o.TransportCredentials.Clone()}
}

type rewound struct {
	net.Conn
	reader io.Reader
}

func (c rewound) Read(p []byte) (int, error) { return c.reader.Read(p) }

// OffLoopback returns a listener that demands TLS of every connection that is not
// over loopback. The browser on the instructor's own machine, which drives the
// projector, then shows no warning about a self-signed certificate.
func (id *Identity) OffLoopback(l net.Listener) net.Listener { return offLoopback{l, id.config()} }

type offLoopback struct {
	net.Listener
	config *tls.Config
}

func (l offLoopback) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	if local, ok := conn.LocalAddr().(*net.TCPAddr); ok && local.IP.IsLoopback() {
		return conn, nil
	}
	return tls.Server(conn, l.config), nil
}
