package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

func versionLine() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	return fmt.Sprintf("%s, protocol fallible.v1, %s %s/%s", cmp.Or(version, built), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func newVersion(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  arguments(0, 0),
		Run:   func(*cobra.Command, []string) { fmt.Fprintln(app.stdout, "fallible", versionLine()) },
	}
}
