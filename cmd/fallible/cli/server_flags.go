package cli

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/fallible/fallible/client"
	"github.com/fallible/fallible/proto/ticket"
)

// defaultAddress is where a teacher listens, and a learner looks, unless told otherwise.
const defaultAddress = "127.0.0.1:7400"

// serverFlags say which teacher to talk to.
type serverFlags struct {
	app             *app
	address, ticket string
}

func addServerFlags(app *app, cmd *cobra.Command) *serverFlags {
	f, set := &serverFlags{app: app}, cmd.PersistentFlags()
	set.StringVar(&f.address, "server", "", "the teacher's `address` (default the ticket's, or "+defaultAddress+")")
	set.StringVar(&f.ticket, "ticket", "", "the ticket `file` for a contest, or none (default $"+ticket.Variable+")")
	return f
}

// ticketFile returns the name of the ticket to use, if there is one.
func (f *serverFlags) ticketFile() string {
	if f.ticket == "none" {
		return ""
	}
	return cmp.Or(f.ticket, os.Getenv(ticket.Variable))
}

// dial returns a connection, which the caller closes.
func (f *serverFlags) dial() (*grpc.ClientConn, error) {
	const noticeable = 10 // tries, which take about four seconds
	address, options := defaultAddress, []grpc.DialOption{client.OnRetry(func(tries int, err error) {
		if tries == noticeable {
			fmt.Fprintf(f.app.stderr, "fallible: still trying: %s\n", client.Explain(err))
		}
	})}
	if name := f.ticketFile(); name != "" {
		f.app.inputs = append(f.app.inputs, name)
		t, err := ticket.Read(name)
		if err != nil {
			return nil, err
		}
		address, options = t.Address, append(options, t.DialOptions()...)
	}
	if strings.Contains(f.address, ":") {
		address = f.address
	} else if f.address != "" { // a bare host keeps the port
		_, port, _ := net.SplitHostPort(address)
		address = net.JoinHostPort(f.address, port)
	}
	return client.Dial(address, options...)
}

// connected makes a command's RunE of a function that needs a connection.
func (f *serverFlags) connected(run func(cmd *cobra.Command, conn *grpc.ClientConn, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		conn, err := f.dial()
		if err != nil {
			return err
		}
		defer conn.Close()
		return run(cmd, conn, args)
	}
}
