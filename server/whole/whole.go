// Package whole writes a file whole or not at all. The bytes go to a new file in
// the same folder, which takes the name only once it is complete and on disk.
//
// It differs from the libraries that do this in heeding the umask, and in
// building on Windows.
package whole

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile is [os.WriteFile], except that a failure leaves an old file as it was.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return Fill(path, perm, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

// Write is [WriteFile] for all that write writes.
func Write(path string, perm fs.FileMode, write func(io.Writer) error) error {
	return Fill(path, perm, func(f *os.File) error {
		w := bufio.NewWriter(f)
		return cmp.Or(write(w), w.Flush())
	})
}

// Fill gives fill an empty file, and puts that at path if fill succeeds. The file
// gets no permission that perm, the umask or an old file withholds. A symbolic
// link is followed, and a pipe or a device is written as it is.
func Fill(path string, perm fs.FileMode, fill func(*os.File) error) error {
	if isStream(path) {
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(fill(stream), stream.Close())
	}
	draft, destination, err := begin(path, perm)
	if err != nil {
		return blame(path, err)
	}
	defer os.Remove(draft.Name())
	if err := cmp.Or(fill(draft), draft.Sync(), draft.Close()); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft.Name() {
			return blame(path, failed)
		}
		return err
	}
	return blame(path, os.Rename(draft.Name(), destination))
}

// Check says why path cannot be written, or that it is one of the inputs under
// any name. Ask before the work whose result it is to hold.
func Check(path string, inputs ...string) error {
	for _, input := range inputs {
		if Same(path, input) {
			return fmt.Errorf("writing %s would overwrite the input %s", path, input)
		}
	}
	if isStream(path) {
		return nil
	}
	draft, _, err := begin(path, 0o600)
	if err != nil {
		return blame(path, err)
	}
	return cmp.Or(draft.Close(), os.Remove(draft.Name()))
}

// Same reports whether two paths name one file, which need not exist yet.
func Same(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return os.SameFile(x, y)
	}
	x, _ = os.Stat(filepath.Dir(a))
	y, _ = os.Stat(filepath.Dir(b))
	return filepath.Base(a) == filepath.Base(b) && os.SameFile(x, y)
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice) != 0
}

// begin creates the file that will replace the one which path leads to.
func begin(path string, perm fs.FileMode) (draft *os.File, destination string, err error) {
	destination = path
	if old, err := os.Stat(path); err == nil {
		// Renaming would replace a file that its owner has made read-only.
		probe, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, "", err
		}
		probe.Close()
		perm &= old.Mode()
		if destination, err = filepath.EvalSymlinks(path); err != nil {
			return nil, "", err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	name := filepath.Join(filepath.Dir(destination), ".partial-"+rand.Text())
	draft, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no folder %s", filepath.Dir(destination))
	}
	return draft, destination, err
}

// blame names the file that the user knows, in place of the draft.
func blame(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
