package main

import (
	"slices"
	"strings"
	"testing"
)

func TestComposeHasWhatItBuildsFrom(t *testing.T) {
	t.Chdir("../..")
	docs, _, err := documents()
	if err != nil {
		t.Skip("this needs git and a clone:", err)
	}
	for platform, want := range map[string]bool{"linux/arm64": true, "darwin/arm64": false} {
		files, err := contents(platform, file{name: "fallible"}, docs)
		compose := slices.ContainsFunc(files, func(f file) bool { return f.name == "deploy/compose.yaml" })
		dockerfile := slices.ContainsFunc(files, func(f file) bool {
			text := string(f.data)
			return f.name == "Dockerfile" && strings.Contains(text, "ENTRYPOINT") && !strings.Contains(text, "go.mod")
		})
		if err != nil || compose != want || dockerfile != want {
			t.Errorf("%s: Compose file %v, Dockerfile that needs no source %v, error %v; want both %v", platform, compose, dockerfile, err, want)
		}
	}
}
