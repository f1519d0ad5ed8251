// Package ticket defines the file that admits a team to a contest. It is a small
// JSON object, so that a learner in any language can read it:
//
//	{
//	  "contest": "Exact learning",
//	  "team": "Team 7",
//	  "address": "192.0.2.10:7400",
//	  "token": "…",
//	  "server_name": "fallible.invalid",
//	  "certificate": "-----BEGIN CERTIFICATE-----\n…"
//	}
//
// A holder connects to the address with TLS, trusts the certificate, verifies the
// server's name instead of the address's host, and sends the metadata
// "authorization: Bearer TOKEN" with every call. Since the name is not the
// address, a ticket stays good when the server moves.
package ticket

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

// Variable is the environment variable that names a ticket's file.
const Variable = "FALLIBLE_TICKET"

// A Ticket is all that a team, or the instructor, needs to reach a contest.
type Ticket struct {
	// Contest and Team are for people to read.
	Contest string `json:"contest"`
	Team    string `json:"team"`
	// Address is the host and port at which the contest was served when the
	// ticket was issued.
	Address string `json:"address"`
	// Token is the secret.
	Token string `json:"token"`
	// ServerName is the name that the server's certificate must carry.
	ServerName string `json:"server_name"`
	// Certificate holds, as PEM, the certificates to trust. If it is empty, the
	// server's comes from a public authority, and the system's roots are trusted.
	Certificate string `json:"certificate,omitempty"`
}

// Read returns the ticket in a file, which an editor may have saved again with a
// byte-order mark.
func Read(path string) (Ticket, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Ticket{}, fmt.Errorf("ticket: %w", err)
	}
	t, err := Parse(data)
	if err != nil {
		return Ticket{}, fmt.Errorf("%s is not a ticket as the instructor issued it: %w", path, err)
	}
	return t, nil
}

// Parse is the inverse of [Ticket.Bytes].
func Parse(data []byte) (t Ticket, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return t, err
	}
	if err = json.Unmarshal(data, &t); err != nil {
		return t, err
	}
	return t, t.check()
}

func (t Ticket) check() error {
	switch {
	case t.Token == "":
		return errors.New(`it has no "token"`)
	case t.Address == "":
		return errors.New(`it has no "address"`)
	case t.ServerName == "":
		return errors.New(`it has no "server_name"`)
	case t.Certificate != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(t.Certificate)):
		return errors.New(`its "certificate" is damaged`)
	}
	return nil
}

// Bytes returns the content of the ticket's file.
func (t Ticket) Bytes() []byte {
	data, _ := json.MarshalIndent(t, "", "  ") // strings always encode
	return append(data, '\n')
}

// DialOptions returns the options with which a gRPC client, dialling any address,
// verifies the contest's server and presents the token.
func (t Ticket) DialOptions() []grpc.DialOption {
	config := &tls.Config{ServerName: t.ServerName, MinVersion: tls.VersionTLS12}
	if t.Certificate != "" {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(t.Certificate))
	}
	return []grpc.DialOption{
		grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithPerRPCCredentials(bearer(t.Token)),
	}
}

// bearer presents a token, and only over TLS.
type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return true }
