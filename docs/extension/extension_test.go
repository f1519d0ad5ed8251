package main

import (
	"testing"

	"github.com/fallible/fallible/cmd/fallible/suite"
	"github.com/fallible/fallible/learners"
	"github.com/fallible/fallible/learners/monotone"
)

func TestSuite(t *testing.T) {
	s := suite.Builtin()
	s.Catalog.Learners = []learners.Learner{clauses, monotone.Angluin}
	s.Adversaries.Adversaries = append(s.Adversaries.Adversaries, dense)
	s.Run(t)
}
