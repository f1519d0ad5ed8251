// Package command runs the command that an operator names as a teacher's target.
package command

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// Fingerprint returns a digest of a command: its words, the folder that it runs
// in, the contents of its program, and whatever else decides its answers. It
// cannot see into the files that the program reads. It fails if there is no such program.
func Fingerprint(words []string, settings ...any) (string, error) {
	path, err := exec.LookPath(words[0])
	if err != nil {
		if _, here := os.Stat(words[0]); here == nil && filepath.Base(words[0]) == words[0] {
			return "", fmt.Errorf("%s is not in $PATH: write ./%[1]s for the file in this folder", words[0])
		}
		return "", fmt.Errorf("the command %q cannot be run: %w. It is one program and its arguments, with no shell", words[0], errors.Unwrap(err))
	}
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %#v\n", words, folder, settings)
	if program, err := os.Open(path); err == nil { // it may be allowed to run, and not to be read
		defer program.Close()
		if _, err := io.Copy(digest, program); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// tailBytes is how much of a run's output is kept: some two hundred lines.
const tailBytes = 16 << 10

// A Tail keeps the end of what is written to it.
type Tail struct{ kept []byte }

func (t *Tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	if len(t.kept) > 2*tailBytes {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailBytes:]...)
	}
	return len(data), nil
}

func (t *Tail) String() string { return string(t.kept[max(0, len(t.kept)-tailBytes):]) }
