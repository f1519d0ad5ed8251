package process

// A Tail keeps the end of a program's output, however much that writes.
type Tail struct {
	// Bytes is how much it keeps.
	Bytes int
	kept  []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-t.Bytes):]
	return len(data), nil
}

func (t *Tail) String() string { return string(t.kept) }
