// Package sandbox runs a program that is not trusted, in a copy of its folder.
//
// The confinement is bubblewrap's. The program has no network, sees no other
// process, and of the files only the system's programs and libraries, read-only.
package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/client/bridge"
	"github.com/fallible/fallible/client/process"
)

// Options describe a sandbox.
type Options struct {
	// Wrapper is empty for bubblewrap, [None], or the start of a shell command that
	// confines the words after it. In that, {} stands for the copy of the folder.
	Wrapper string
	// Shared are further folders that the program may read, and Hidden are files and
	// folders that it may not, even inside those. The longer path decides.
	Shared, Hidden []string
	// Memory, in bytes, bounds each of the program's scratch folders.
	Memory int
}

// None is the [Options.Wrapper] with which a program has the caller's rights.
const None = "none"

// A Sandbox runs one command line in any number of folders.
type Sandbox struct {
	Options
	line string
	// mounts and environment are bubblewrap's.
	mounts, environment []string
}

// system is what programs in any language need. Parts of it may be missing.
var system = []string{"/usr", "/bin", "/sbin", "/lib*", "/etc/alternatives", "/etc/ld.so.*", "/etc/java*"}

// New returns a sandbox for a line of the shell, having tried that it works and has
// the line's program. Otherwise every submission would fail alike, through no fault of its own.
func New(ctx context.Context, line string, o Options) (*Sandbox, error) {
	s, program := &Sandbox{Options: o, line: line}, strings.TrimSpace(firstWord.FindString(line))
	if o.Wrapper == "" {
		if _, err := exec.LookPath("bwrap"); err != nil {
			return nil, errors.New("bubblewrap is not installed: install it, name another sandbox with --sandbox COMMAND, or go without by --sandbox none")
		}
		if err := s.planMounts(ctx, program); err != nil {
			return nil, err
		}
	} else if o.Wrapper == None && runtime.GOOS == "windows" {
		return s, nil // its shell has neither of the commands below
	}
	if err := s.try(":"); err != nil {
		return nil, fmt.Errorf("the sandbox does not start (%w): name another with --sandbox COMMAND, or go without by --sandbox none", err)
	}
	if program != "" && s.try("command -v "+program) != nil {
		return nil, fmt.Errorf("the sandbox has no program %s: give its full path, and its folder with --share", program)
	}
	return s, nil
}

// firstWord matches a program's name or absolute path, but no file of a submission.
var firstWord = regexp.MustCompile(`^\s*([\w.+-]+|/[\w./+-]+)(\s|$)`)

func (s *Sandbox) try(line string) error {
	empty, err := os.MkdirTemp("", "fallible-empty-")
	if err != nil {
		return err
	}
	defer os.Remove(empty)
	trial := *s
	trial.line = line
	cmd, done, err := trial.Command(empty)
	if err != nil {
		return err
	}
	defer done()
	if said, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, bytes.TrimSpace(said))
	}
	return nil
}

// planMounts decides what bubblewrap shows.
func (s *Sandbox) planMounts(ctx context.Context, program string) error {
	python, err := findPython(ctx, program)
	if err != nil {
		return err
	}
	var shown []string
	for _, pattern := range system {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		shown = append(shown, matches...)
	}
	for _, folder := range slices.Concat(s.Shared, python.Prefixes, python.Path) {
		full, err := filepath.Abs(folder)
		if _, missing := os.Stat(full); err != nil || missing != nil {
			return cmp.Or(err, missing)
		}
		shown = append(shown, full)
	}
	var path []string
	for _, folder := range slices.Concat(python.Bin, filepath.SplitList(os.Getenv("PATH")), []string{"/usr/bin", "/bin"}) {
		if slices.ContainsFunc(shown, func(root string) bool { return within(folder, root) }) {
			path = append(path, folder)
		}
	}
	s.environment = []string{"HOME=" + workFolder, "LANG=C.UTF-8", "PATH=" + strings.Join(path, ":"), "PYTHONPATH=" + strings.Join(python.Path, ":")}

	hidden := slices.Clone(s.Hidden)
	if self, err := os.Executable(); err == nil {
		hidden = append(hidden, self)
	}
	for _, folder := range path {
		hidden = append(hidden, filepath.Join(folder, "fallible"))
	}
	s.mounts = mounts(shown, hidden)
	return nil
}

// mounts returns bubblewrap's arguments. A later mount covers an earlier one, so
// they go from the shortest path to the longest, and of equal ones hiding comes last.
func mounts(shown, hidden []string) (arguments []string) {
	at := map[string][]string{}
	for _, root := range shown {
		at[root] = []string{"--ro-bind", root, root}
	}
	for _, secret := range hidden {
		info, err := os.Stat(secret)
		if err != nil {
			continue
		}
		// Links such as /bin show one file under several names.
		for _, root := range shown {
			rest, err := filepath.Rel(resolve(root), resolve(secret))
			if err != nil || !filepath.IsLocal(rest) {
				continue
			}
			place := filepath.Join(root, rest)
			at[place] = []string{"--ro-bind", os.DevNull, place}
			if info.IsDir() {
				at[place] = []string{"--size", "4096", "--tmpfs", place} // a page, the least
			}
		}
	}
	for _, place := range slices.Sorted(maps.Keys(at)) {
		arguments = append(arguments, at[place]...)
	}
	return arguments
}

func resolve(path string) string {
	full, _ := filepath.Abs(path) // both paths have been found to exist
	resolved, _ := filepath.EvalSymlinks(full)
	return resolved
}

func within(path, root string) bool {
	rest, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(rest)
}

const (
	workFolder = "/program"
	// maxThreads stops a fork bomb, and leaves room for the threads of a JVM.
	maxThreads = 1024
	// reserveFactor is how many times its memory one process may reserve. Runtimes
	// reserve more than they touch, so this only stops what outruns the caller's watch.
	reserveFactor = 4
)

// Command returns the line's command, to run in a fresh copy of the folder. The
// caller must call done once it has ended.
func (s *Sandbox) Command(folder string) (cmd *exec.Cmd, done func(), err error) {
	if s.Wrapper == "" {
		size := strconv.Itoa(s.Memory)
		cmd = exec.Command("bwrap", slices.Concat(
			strings.Fields("--unshare-all --unshare-user --disable-userns --uid 65534 --gid 65534 --cap-drop ALL --die-with-parent --new-session --proc /proc --dev /dev"),
			[]string{"--size", size, "--tmpfs", "/tmp", "--size", size, "--tmpfs", "/dev/shm", "--size", size, "--tmpfs", workFolder},
			s.mounts,
			[]string{"--ro-bind", folder, "/submission", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", workFolder},
			[]string{"prlimit", "--core=0", fmt.Sprint("--nproc=", maxThreads), fmt.Sprint("--data=", reserveFactor*s.Memory)},
			[]string{"/bin/sh", "-c", `cp -R /submission/. . && chmod -R u+w . && exec /bin/sh -c "$0"`, s.line},
		)...)
		cmd.Env = slices.Clone(s.environment)
		return cmd, func() {}, nil
	}
	scratch, err := os.MkdirTemp("", "fallible-submission-")
	if err != nil {
		return nil, nil, err
	}
	done = func() { os.RemoveAll(scratch) }
	if err := os.CopyFS(scratch, os.DirFS(folder)); err != nil {
		done()
		return nil, nil, err
	}
	cmd = process.Shell(s.line)
	if s.Wrapper != None {
		line := "export " + bridge.Variable + "=1; " + s.line // a container takes no environment along
		cmd = exec.Command("/bin/sh", "-c", strings.ReplaceAll(s.Wrapper, "{}", `"$1"`)+` /bin/sh -c "$2"`, "sandbox", scratch, line)
	}
	cmd.Dir = scratch
	return cmd, done, nil
}
