package daemon

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/fallible/fallible/server/store"
)

// checkEvery is how often the store is checked.
const checkEvery = 500 * time.Millisecond

// Liveness names a health check that passes for as long as the daemon runs,
// whatever its store does: a restart would not mend a full disk.
const Liveness = "liveness"

// A watch keeps the health service in step with the store.
type watch struct {
	health   *health.Server
	services []string
	store    store.Store
	log      *slog.Logger
	up       prometheus.Gauge
}

func (w *watch) run(ctx context.Context) {
	for working := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkEvery):
		}
		err := w.store.Check(ctx)
		if ctx.Err() != nil || (err == nil) == working {
			continue
		}
		working = err == nil
		if working {
			w.log.Info("storage works again")
		} else {
			w.log.Error("storage has failed, and queries are refused until it works again", "cause", err)
		}
		w.report(err)
	}
}

// report publishes the result of a check, for each service and for the whole daemon.
func (w *watch) report(err error) {
	status, up := healthpb.HealthCheckResponse_SERVING, 1.0
	if err != nil {
		status, up = healthpb.HealthCheckResponse_NOT_SERVING, 0
	}
	w.up.Set(up)
	w.health.SetServingStatus(Liveness, healthpb.HealthCheckResponse_SERVING)
	w.health.SetServingStatus("", status)
	for _, name := range w.services {
		w.health.SetServingStatus(name, status)
	}
}
