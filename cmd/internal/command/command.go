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
	"slices"
	"strings"
)

// KeptBytes is how much of a run's output is kept: some two hundred lines.
const KeptBytes = 16 << 10

// Fingerprint returns a digest of a command: its words, the folder that it runs
// in, the contents of its program and of the scripts that it is given, and whatever
// else decides its answers. It leaves out other files, which the command may write.
// It fails if there is no such program.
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
	fmt.Fprintln(digest, contents(path))
	for _, word := range words[1:] {
		if isScript(word) {
			fmt.Fprintln(digest, contents(word))
		}
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// isScript reports whether a word may name a file that an interpreter or compiler is given.
func isScript(word string) bool {
	endings := strings.Fields(".sh .bash .zsh .ps1 .py .rb .pl .php .lua .tcl .js .mjs .cjs .ts .go .java .jar .c .cc .cpp .rs")
	info, err := os.Stat(word)
	return err == nil && (info.Mode()&0o111 != 0 || slices.Contains(endings, filepath.Ext(word)))
}

// contents returns a digest of a regular file, or nothing if there is none to read.
func contents(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, f); err != nil {
		return ""
	}
	return hex.EncodeToString(digest.Sum(nil))
}
