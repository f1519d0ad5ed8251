// Package process starts programs that cannot outlive this one.
package process

import "os/exec"

// Shell returns the command that gives a line to the system's shell.
func Shell(line string) *exec.Cmd { return shell(line) }

// Start starts cmd. The program, and all that it starts, end when kill is called
// or this process dies in any way. The caller must call kill once, and cmd.Wait.
//
// On Unix, a descendant that leaves the process group, as a daemon does, escapes.
func Start(cmd *exec.Cmd) (kill func(), err error) { return start(cmd) }
