package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/fallible/fallible/client/process"
	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/server/teacher"
)

const (
	// The switches that are on take the place of the argument inline. Within an
	// argument, listed becomes the name of a file that has one on each line.
	inline, listed = "{}", "{file}"

	// These exit statuses mean what they do to git bisect and to a shell.
	skipped, notExecutable, notFound = 125, 126, 127

	timedOut = "timed out after "
)

// Switches is a command that passes or fails, depending on which switches are on.
type Switches struct {
	// Words are the program and its arguments, and Names the switches.
	Words, Names []string
	// Timeout, unless 0, ends a run. That is no answer, unless TimeoutFails.
	Timeout      time.Duration
	TimeoutFails bool
	// Stderr gets the output of a run that stops the search.
	Stderr io.Writer
}

var (
	shell     = regexp.MustCompile(`^(ba|da|k|z)?sh$`)
	script    = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	arguments = regexp.MustCompile(`\$\{?[@*#1-9]|\bfor \w+;`)
)

// Check refuses a command that would not get the switches as its author means it to.
// The search would run well, and find the causes of another command.
func (s Switches) Check() error {
	if s.usesFile() {
		return nil
	}
	place := slices.Index(s.Words, inline)
	if place < 0 {
		place = len(s.Words)
		if i := slices.IndexFunc(s.Words, func(word string) bool { return strings.Contains(word, inline) }); i > 0 {
			return fmt.Errorf("the switches replace only a whole argument %[1]s, and not a part of %[2]q. To put them in there, write "+
				`sh -c '… "$*" …' sh; if that %[1]s is plain text, add the argument %[1]s at the end`, inline, s.Words[i])
		}
	}
	if w := s.Words[max(0, place-3):place]; len(w) == 3 && shell.MatchString(filepath.Base(w[0])) && script.MatchString(w[1]) && arguments.MatchString(w[2]) {
		return fmt.Errorf("%s would take the first switch for $0, and the script would miss it: add the word sh after the script", w[0])
	}
	return nil
}

// Fingerprint is that of a [teacher.Program]. It covers the switches that name files,
// as patches do. It leaves out a timeout that means no answer, so that a search which
// has met a hang can be given one and go on: see [Search.Begin].
func (s Switches) Fingerprint() (string, error) {
	var files []string
	for _, name := range s.Names {
		files = append(files, contents(name))
	}
	var failsAfter time.Duration
	if s.TimeoutFails {
		failsAfter = s.Timeout
	}
	return Fingerprint(s.Words, s.Names, files, failsAfter)
}

// fits reports whether a run on record would have ended in the same way now. One
// that another timeout cut short might not.
func (s Switches) fits(r teacher.Run) bool {
	lines := strings.Split(strings.TrimSuffix(r.Printed, "\n"), "\n")
	limit, cut := strings.CutPrefix(lines[len(lines)-1], "["+timedOut)
	return !cut || limit == s.Timeout.String()+"]"
}

func (s Switches) on(p concepts.Point) (names []string) {
	for _, v := range p.Ones() {
		names = append(names, s.Names[v])
	}
	return names
}

func (s Switches) usesFile() bool {
	return slices.ContainsFunc(s.Words[1:], func(word string) bool { return strings.Contains(word, listed) })
}

// expand returns the command's words with the switches in their place. Each word
// of the operator's goes through edit.
func (s Switches) expand(on []string, edit func(word string) string) []string {
	var words []string
	for _, word := range s.Words {
		if word == inline {
			words = append(words, on...)
		} else {
			words = append(words, edit(word))
		}
	}
	if slices.Contains(s.Words, inline) || s.usesFile() {
		return words
	}
	return append(words, on...)
}

// Line returns a line for a POSIX shell that does the same as a run at p.
func (s Switches) Line(p concepts.Point) string {
	on := s.on(p)
	for i, name := range on {
		on[i] = shellescape.Quote(name)
	}
	line := strings.Join(s.expand(on, func(word string) string {
		parts := strings.Split(word, listed)
		for i, part := range parts {
			if part != "" || len(parts) == 1 {
				parts[i] = shellescape.Quote(part)
			}
		}
		return strings.Join(parts, `"$f"`)
	}), " ")
	switch {
	case !s.usesFile():
		return line
	case len(on) == 0:
		return `f=$(mktemp) && ` + line
	}
	return `f=$(mktemp) && printf '%s\n' ` + strings.Join(on, " ") + ` >"$f" && ` + line
}

// Run is that of a [teacher.Program]. What it keeps of the output ends with a line
// that says how the command ended.
func (s Switches) Run(ctx context.Context, p concepts.Point) (teacher.Run, error) {
	on, file := s.on(p), ""
	if s.usesFile() {
		var err error
		if file, err = writeList(on); err != nil {
			return teacher.Run{}, fmt.Errorf("%w: %s: %w", teacher.ErrProgram, listed, err)
		}
		defer os.Remove(file)
	}
	words := s.expand(on, func(word string) string { return strings.ReplaceAll(word, listed, file) })
	end, err := s.execute(ctx, exec.Command(words[0], words[1:]...))
	switch {
	case ctx.Err() != nil:
		return teacher.Run{}, ctx.Err()
	case errors.Is(err, syscall.E2BIG):
		return teacher.Run{}, fmt.Errorf("%w: %d switches do not fit on a command line. Give the command the argument %s, "+
			"which names a file that lists them", teacher.ErrProgram, len(on), listed)
	case err != nil:
		return teacher.Run{}, fmt.Errorf("%w: %w", teacher.ErrProgram, err)
	}
	answer := concepts.True
	switch status := end.state.ExitCode(); {
	case end.timedOut && s.TimeoutFails:
	case end.timedOut, status == skipped:
		answer = concepts.Unanswered
	case status == 0:
		return teacher.Run{Point: p, Outputs: []concepts.Answer{concepts.False}}, nil
	case status == notExecutable, status == notFound:
		fmt.Fprint(s.Stderr, end.printed)
		return teacher.Run{}, fmt.Errorf("%w: %s exited with %d, which says that a program is missing or cannot be run. "+
			"If that is the failure to explain, have the command exit with 1", teacher.ErrProgram, words[0], status)
	}
	how := end.state.String()
	if end.timedOut {
		how = timedOut + s.Timeout.String()
	}
	return teacher.Run{Point: p, Outputs: []concepts.Answer{answer}, Printed: fmt.Sprintf("%s[%s]\n", end.printed, how)}, nil
}

func writeList(names []string) (path string, err error) {
	f, err := os.CreateTemp("", "fallible-switches-*.txt")
	if err != nil {
		return "", err
	}
	if len(names) > 0 {
		_, err = f.WriteString(strings.Join(names, "\n") + "\n")
	}
	if err = errors.Join(err, f.Close()); err != nil {
		os.Remove(f.Name())
	}
	return f.Name(), err
}

// An ending is how a run ended. What it printed is empty, or ends with a newline.
type ending struct {
	state    *os.ProcessState
	timedOut bool
	printed  string
}

// execute runs cmd until it exits, times out or ctx ends, and then kills all that
// it has started.
func (s Switches) execute(ctx context.Context, cmd *exec.Cmd) (end ending, err error) {
	p, err := process.StartCombined(cmd)
	if err != nil {
		return end, err
	}
	defer p.Output.Close()
	tail := process.Tail{Bytes: KeptBytes}
	var drained sync.WaitGroup
	drained.Go(func() { _, _ = io.Copy(&tail, p.Output) }) // it fails only if Reap closes that
	var timeout <-chan time.Time
	if s.Timeout > 0 {
		timeout = time.After(s.Timeout)
	}
	select {
	case <-p.Exited:
	case <-ctx.Done():
	case <-timeout:
		end.timedOut = true
	}
	p.Kill()
	p.Reap()
	drained.Wait()
	end.state, end.printed = cmd.ProcessState, tail.String()
	if end.printed != "" && !strings.HasSuffix(end.printed, "\n") {
		end.printed += "\n"
	}
	return end, nil
}
