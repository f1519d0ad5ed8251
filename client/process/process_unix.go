//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

func shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

// start starts cmd in a process group that cannot outlive this process.
// The group's leader waits on a pipe from here. When kill closes that pipe, or
// the kernel does because this process has died, the leader kills the group.
func start(cmd *exec.Cmd) (kill func(), err error) {
	leader := shell("trap '' HUP INT TERM; read line; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	kill = func() {
		lifeline.Close()
		_ = leader.Wait() // it has killed itself with the rest
		if cmd.Process != nil {
			_ = cmd.Process.Kill() // in case it left the group
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
