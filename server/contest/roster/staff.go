package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The roles in a course, as [bare] writes them. Canvas ends some in "Enrollment".
var (
	studentRole = regexp.MustCompile(`^(students?|learner|participant|member|teilnehmer(in)?|studierender?|studentin|etudiante?|estudiante|estudante|studente|alumno|aluno)(enrollment)?$`)
	staffRole   = regexp.MustCompile(`^([gu]?ta|headta|staff|faculty|reader|marker|grader|tutor(in)?|guest|observer|studentview|teststudent|demostudent|admin(istrator)?|` +
		`.*(teacher|instructor|assistant|designer|manager|builder|creator|coordinator|lecturer)|(profess?or|trainer|dozent|enseignant|docente).*)(enrollment)?$`)
)

// role returns that of a record's person in the course, and whether it is to play.
func (t table) role(r record) (role string, plays bool, err error) {
	if t.isStandings() {
		const status = 6 // its column
		return "reference", !strings.HasPrefix(r.cell(status), "reference"), nil
	}
	role = t.cell(r, "role")
	var students, staff int
	items := listed(role)
	for _, item := range items {
		switch {
		case slices.ContainsFunc(t.Students, func(s string) bool { return bare(s) == bare(item) }):
			return role, true, nil
		case len(t.Students) > 0:
			staff++
		case studentRole.MatchString(bare(item)):
			students++
		case staffRole.MatchString(bare(item)):
			staff++
		}
	}
	if students != len(items) && staff != len(items) {
		return role, false, fmt.Errorf("the role %q could be a student's or not: name all that are, as in --students Student,Auditor, "+
			"or enrol everyone with --column role=", role)
	}
	return role, staff == 0, nil
}

// listed returns the items of a cell that may hold several.
func listed(cell string) (items []string) {
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|", r) }) {
		if text := blank(strings.TrimSpace(item)); text != "" {
			items = append(items, text)
		}
	}
	return items
}
