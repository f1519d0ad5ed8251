// Package certificate makes or loads the certificate of a contest, and decides
// which connections use it.
package certificate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ownName is the name in a certificate that a contest makes itself. Tickets carry
// it, so it is no address and stays right when the server moves.
const ownName = "fallible.invalid"

// New returns a self-signed certificate followed by its key, as PEM. Tickets name
// this very certificate, so dates would protect nothing, and it is valid whatever a
// student's clock says.
func New() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: ownName},
		DNSNames:              []string{ownName},
		NotBefore:             time.Unix(0, 0),
		NotAfter:              time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC), // RFC 5280: no end
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return append(encode("CERTIFICATE", certificate), encode("PRIVATE KEY", private)...), err
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

// An Identity is what a server presents, and what tickets must say of it.
type Identity struct {
	pair tls.Certificate
	// ServerName is a name in the certificate.
	ServerName string
	// Trust is the certificate's chain as PEM. It is empty if a public authority
	// vouches for it, so that tickets outlive a renewal.
	Trust string
}

// Parse returns the identity that a certificate, with any chain, and its key give.
func Parse(certificatePEM, keyPEM []byte, now time.Time) (*Identity, error) {
	pair, err := tls.X509KeyPair(certificatePEM, keyPEM)
	if err != nil {
		return nil, err
	}
	id, leaf := &Identity{pair: pair}, pair.Leaf
	switch {
	case now.Before(leaf.NotBefore) || now.After(leaf.NotAfter):
		return nil, fmt.Errorf("the certificate is valid only from %s to %s",
			leaf.NotBefore.Format(time.DateOnly), leaf.NotAfter.Format(time.DateOnly))
	case len(leaf.DNSNames) > 0:
		id.ServerName = strings.Replace(leaf.DNSNames[0], "*", "contest", 1)
	case len(leaf.IPAddresses) > 0:
		id.ServerName = leaf.IPAddresses[0].String()
	default:
		return nil, errors.New("the certificate has no subject alternative name, so no client would accept it")
	}
	for _, der := range pair.Certificate {
		id.Trust += string(encode("CERTIFICATE", der))
	}
	chain := x509.NewCertPool()
	chain.AppendCertsFromPEM([]byte(id.Trust))
	if id.ServerName != ownName {
		if _, err := leaf.Verify(x509.VerifyOptions{Intermediates: chain, CurrentTime: now}); err == nil {
			id.Trust = ""
		}
	}
	return id, nil
}

func (id *Identity) config() *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{id.pair}, MinVersion: tls.VersionTLS12}
}
