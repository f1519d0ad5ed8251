package bridge

import (
	"time"

	"github.com/fallible/fallible/learners/catalog"
)

// DefaultIdle is longer than an interpreter takes to start on a busy machine, and
// short enough that a person waits for the advice to flush.
const DefaultIdle = 8 * time.Second

// Name stands for any program where a learner is named.
const Name = "exec"

// Method returns the program as a method of learning.
func (p Program) Method() catalog.Method {
	return catalog.Method{Learner: Name, Wrapper: catalog.None.Name, Learn: p.Learn}
}
