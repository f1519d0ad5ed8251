package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/fallible/fallible/server/contest"
)

// A writer makes a public page from the board, and the name in its address if any.
type writer func(w io.Writer, b *contest.Board, name string) error

// A cachedPage is a public page as one board gives it. A whole class keeps fetching the
// same few, so each is written and compressed once, and sent only if it has changed.
type cachedPage struct {
	board         *contest.Board
	plain, packed []byte
	tag           string
}

type pageCache struct {
	mu     sync.Mutex
	latest map[[2]string]*cachedPage // by pattern and name
}

func (s *site) public(contentType string, write writer) http.HandlerFunc {
	return s.page(func(w http.ResponseWriter, r *http.Request) error {
		b, err := s.contest.Board(r.Context())
		if err != nil {
			return err
		}
		e, err := s.cache.get(r.Pattern, r.PathValue("name"), b, write)
		if err != nil {
			return err
		}
		h, body := w.Header(), e.plain
		if takesGzip(r) {
			h.Set("Content-Encoding", "gzip")
			body = e.packed
		}
		h.Set("Content-Type", contentType)
		h.Set("Cache-Control", "no-cache")
		h.Set("Vary", "Accept-Encoding")
		h.Set("ETag", e.tag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
		return nil
	})
}

func takesGzip(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept-Encoding"), "gzip")
}

func (all *pageCache) get(pattern, name string, b *contest.Board, write writer) (*cachedPage, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	key := [2]string{pattern, name}
	if e := all.latest[key]; e != nil && e.board == b {
		return e, nil
	}
	var plain, packed bytes.Buffer
	if err := write(&plain, b, name); err != nil {
		return nil, err
	}
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(plain.Bytes()) // a buffer cannot fail
	_ = packer.Close()
	e := &cachedPage{b, plain.Bytes(), packed.Bytes(), fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(plain.Bytes()))}
	all.latest[key] = e
	return e, nil
}
