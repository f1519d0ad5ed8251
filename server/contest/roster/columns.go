package roster

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// roles lists what a column can mean, in the order in which they are reported.
var roles = []string{"id", "name", "first", "last", "email", "team", "alias", "role", "section"}

// headings gives, for each role, the headings that stand for it, as [bare] writes
// them. If a roster has several of them, the one listed first wins; but every id is kept.
var headings = map[string][]string{
	"id": {
		"studentid", "studentnumber", "studentno", "idnumber", "sisuserid", "orgdefinedid", "rosterid", "sid",
		"matriculationnumber", "matrikelnummer", "matrikelnr", "matrnr", "matricule", "matricola", "matricula",
		"numeroetudiant", "studentnummer", "registrationnumber", "registrationno", "regno", "rollnumber", "rollno", "studentidnumber",
		"universityid", "sisid", "idnummer", "numerodidentification", "uid", "id", "userid", "netid", "username", "login", "loginid",
		"sisloginid", "anmeldename", "identifier", "rosteridentifier", "identifiant", "canvasuserid", "integrationid", "githubusername", "githubid",
	},
	"name":  {"name", "fullname", "studentname", "student", "member", "participant", "vollstandigername", "nomcomplet", "nom", "nombre", "nome", "naam"},
	"first": {"firstname", "givenname", "forename", "first", "vorname", "prenom", "voornaam"},
	"last": {
		"lastname", "surname", "familyname", "last", "nachname", "nomdefamille",
		"apellido", "apellidos", "cognome", "achternaam",
	},
	"email":   {"email", "emailaddress", "mail", "emailadresse", "studentemail", "courriel", "adressedecourriel", "correo"},
	"team":    append([]string{"team", "teamname", "teams", "teamid", "teamnumber", "teamno", "equipe", "equipo"}, groups...),
	"alias":   {"alias", "teamalias", "nickname", "pseudonym", "pseudo", "scoreboardname"},
	"role":    {"role", "roles", "rolename", "courserole", "userrole", "usertype", "enrollmenttype", "enrolmenttype", "rolle", "rollen", "rol"},
	"section": {"section", "sections", "sectionname"},
}

// groups are the headings that may name teams, or sections of the class.
var groups = []string{
	"groupname", "group", "groups", "groupcode", "groupnumber", "groupno", "groupid", "gruppe", "gruppen", "groupe", "groupes", "grupo", "grupos",
}

// secondPerson matches the headings of a sign-up sheet that has a row for each team.
var secondPerson = regexp.MustCompile(`^(team|group)?(member|student|participant|partner|name)(name|id)?2(name|id|email)?$`)

// bare returns text in lower case, with nothing but its letters and digits.
func bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// columns maps roles to the positions of their columns.
type columns map[string]int

// match returns the columns that a record would have if it were the header. A
// role in chosen has that heading and no other.
func match(record []string, chosen map[string]string) columns {
	cells := make([]string, len(record))
	for i, cell := range record {
		cells[i] = bare(cell)
	}
	found := columns{}
	take := func(role string, headings ...string) {
		for _, heading := range headings {
			if i := slices.Index(cells, bare(heading)); i >= 0 && heading != "" {
				found[role] = i
				return
			}
		}
	}
	for role, heading := range chosen {
		take(role, heading)
	}
	for _, i := range found {
		cells[i] = ""
	}
	for _, role := range roles {
		if _, ok := chosen[role]; !ok {
			take(role, headings[role]...)
		}
	}
	return found
}

// ids returns the positions of all the columns that hold ids, the best first.
func (c columns) ids(header []string) (places []int) {
	best, ok := c["id"]
	if !ok {
		return nil
	}
	places = []int{best}
	taken := slices.Collect(maps.Values(c))
	for _, heading := range headings["id"] {
		for i, cell := range header {
			if bare(cell) == heading && !slices.Contains(taken, i) {
				places = append(places, i)
			}
		}
	}
	return places
}

func (c columns) has(roles ...string) bool {
	return slices.ContainsFunc(roles, func(role string) bool {
		_, ok := c[role]
		return ok
	})
}

// check says why the header is of no use, if it is not.
func (c columns) check(header []string, chosen map[string]string) error {
	for _, role := range slices.Sorted(maps.Keys(chosen)) {
		if chosen[role] != "" && !c.has(role) {
			return fmt.Errorf("the header has no column %q", chosen[role])
		}
	}
	for _, role := range roles {
		if i, ok := c[role]; ok && role != "section" && slices.ContainsFunc(header[i+1:], func(h string) bool { return bare(h) == bare(header[i]) }) {
			return fmt.Errorf("two columns are headed %q: rename one", header[i])
		}
	}
	_, settled := chosen["name"]
	if i := slices.IndexFunc(header, func(h string) bool { return secondPerson.MatchString(bare(h)) }); i >= 0 && !settled {
		return fmt.Errorf("the column %q seems to hold a second person: give each a row or, if a row is one person, add --column name=HEADING", header[i])
	}
	return nil
}

// describe says which column was taken for what.
func (c columns) describe(header []string, bySection bool) string {
	var parts []string
	for _, role := range roles {
		if i, ok := c[role]; ok && (role != "section" || bySection) {
			parts = append(parts, fmt.Sprintf("%s=%q", role, header[i]))
		}
	}
	return strings.Join(parts, ", ")
}
