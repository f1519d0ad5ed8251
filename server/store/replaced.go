package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fallible/fallible/server/whole"
)

// replacedFile, in a data folder, says what has taken the folder's place.
const replacedFile = "REPLACED"

// MarkReplaced has a data folder refused from now on, as a restore to another
// location has taken its place. It reports whether old is such a folder.
func MarkReplaced(old, location string) (bool, error) {
	if _, err := os.Stat(filepath.Join(old, databaseFile)); err != nil || !isFolder(old) || checkCurrent(old) != nil {
		return false, nil
	}
	successor := "a database"
	if folder, err := filepath.Abs(location); err == nil && isFolder(location) {
		successor = "the folder " + folder
	}
	return true, whole.WriteFile(filepath.Join(old, replacedFile), []byte(successor+"\n"), 0o600)
}

func checkCurrent(folder string) error {
	mark := filepath.Join(folder, replacedFile)
	successor, err := os.ReadFile(mark)
	if err != nil {
		return nil // if the folder cannot be read at all, opening it says so
	}
	return fmt.Errorf("a restore has replaced the folder %s by %s: use that, or remove %s to go back", folder, bytes.TrimSpace(successor), mark)
}
