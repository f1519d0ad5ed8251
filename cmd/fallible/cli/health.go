package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
)

func newHealth(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Check that a teacher is serving",
		Long: `Print SERVING and exit with 0 if a teacher can take queries. Exit with 1 if it
cannot be reached, its storage has failed or it is shutting down. It needs no ticket.`,
		Example: `  fallible health --server 127.0.0.1:7400
  fallible health --wait 30s && fallible learn`,
		Args: arguments(0, 0),
	}
	address := cmd.Flags().String("server", defaultAddress, "the teacher's `address`")
	wait := cmd.Flags().Duration("wait", 0, "keep trying for this `time`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		deadline := time.Now().Add(*wait)
		status, err := checkHealth(cmd.Context(), *address)
		for status != healthpb.HealthCheckResponse_SERVING && time.Now().Before(deadline) && cmd.Context().Err() == nil {
			time.Sleep(100 * time.Millisecond)
			status, err = checkHealth(cmd.Context(), *address)
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(app.stdout, status)
		if status != healthpb.HealthCheckResponse_SERVING {
			return errQuiet
		}
		return nil
	}
	return cmd
}

// checkHealth asks once, on a connection that does not retry.
func checkHealth(ctx context.Context, address string) (healthpb.HealthCheckResponse_ServingStatus, error) {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithDisableServiceConfig())
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	reply, err := healthpb.NewHealthClient(conn).Check(ctx, new(healthpb.HealthCheckRequest))
	return reply.GetStatus(), err
}
