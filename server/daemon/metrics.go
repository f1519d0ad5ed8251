package daemon

import (
	"net/http"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fallible/fallible/server/lessons"
)

// metrics count calls by method and code. None is about one lesson or an answer.
type metrics struct {
	registry  *prometheus.Registry
	calls     *grpcprom.ServerMetrics
	storageUp prometheus.Gauge
}

func newMetrics(book *lessons.Book) metrics {
	m := metrics{
		registry: prometheus.NewRegistry(),
		calls: grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram(
			grpcprom.WithHistogramBuckets(prometheus.ExponentialBuckets(0.00025, 4, 10)))),
		storageUp: prometheus.NewGauge(prometheus.GaugeOpts{Name: "fallible_storage_up", Help: "1 while the store works, else 0."}),
	}
	m.registry.MustRegister(m.calls, m.storageUp,
		prometheus.NewGaugeFunc(
			prometheus.GaugeOpts{Name: "fallible_lessons_cached", Help: "Lessons in memory."},
			func() float64 { return float64(book.Cached()) }),
		prometheus.NewCounterFunc(
			prometheus.CounterOpts{Name: "fallible_lessons_ended_total", Help: "Lessons that have ended here, however they did."},
			func() float64 { return float64(book.Endings()) }),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return m
}

func (m metrics) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	return mux
}
