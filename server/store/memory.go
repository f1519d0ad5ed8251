package store

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// NewMemory returns an empty store that lasts as long as the process.
func NewMemory() Store { return &memory{logs: map[string][][]byte{}} }

type memory struct {
	mu   sync.RWMutex
	logs map[string][][]byte
}

func (m *memory) Read(_ context.Context, log string, from int) ([][]byte, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	records := m.logs[log]
	records = records[min(from, len(records)):]
	n := 0
	for size := 0; n < min(len(records), pageRecords) && size < pageBytes; n++ {
		size += len(records[n])
	}
	return records[:n:n], nil
}

func (m *memory) Commit(_ context.Context, appends ...Append) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, a := range appends {
		if len(m.logs[a.Log]) != a.At {
			m.undo(appends[:i])
			return &ConflictError{a.Log}
		}
		m.logs[a.Log] = append(m.logs[a.Log], a.Record)
	}
	return nil
}

func (m *memory) undo(appends []Append) {
	for _, a := range slices.Backward(appends) {
		m.logs[a.Log] = m.logs[a.Log][:a.At]
		if a.At == 0 {
			delete(m.logs, a.Log)
		}
	}
}

func (m *memory) Logs(_ context.Context, prefix string) ([]string, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var names []string
	for name := range m.logs {
		if strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func (m *memory) Last(_ context.Context, logs ...string) ([]Append, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var last []Append
	for _, log := range logs {
		if n := len(m.logs[log]); n > 0 {
			last = append(last, Append{log, n - 1, m.logs[log][n-1]})
		}
	}
	return last, nil
}

func (m *memory) Delete(_ context.Context, logs ...string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, log := range logs {
		delete(m.logs, log)
	}
	return nil
}

func (*memory) Check(context.Context) error { return nil }
func (*memory) Shared() bool                { return false }
func (*memory) Close() error                { return nil }
