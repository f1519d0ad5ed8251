package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
)

// A python is where an interpreter keeps its parts. Virtual environments and version
// managers put those outside /usr.
type python struct {
	Bin, Prefixes, Path []string
}

var pythonName = regexp.MustCompile(`^python[\d.]*$`)

const askPython = `
import json, os, sys
print(json.dumps({
    "Bin": [os.path.dirname(sys.executable)],
    "Prefixes": [sys.prefix, sys.base_prefix],
    "Path": [p for p in sys.path if os.path.isabs(p) and os.path.isdir(p)],
}))`

// findPython asks the program about itself, if it is Python.
func findPython(ctx context.Context, program string) (p python, err error) {
	if !pythonName.MatchString(filepath.Base(program)) {
		return p, nil
	}
	// The first statement keeps the current folder, which may hold students' files, from being imported.
	said, err := exec.CommandContext(ctx, program, "-c", `import sys; sys.path = [p for p in sys.path if p]`+askPython).Output()
	if err != nil {
		return p, fmt.Errorf("asking %s for its folders: %w", program, err)
	}
	return p, json.Unmarshal(said, &p)
}
