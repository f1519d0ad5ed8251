package store

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	// keywords matches PostgreSQL's other way to name a database, as in
	// "host=db user=fallible". A folder may be called "run=1", so the first word is no proof.
	keywords = regexp.MustCompile(`^\s*(\w+\s*=.*\s)?(host|hostaddr|port|dbname|user|password|passfile|service|sslmode)\s*=`)
	// foreignKeywords matches the connection strings of .NET and ODBC, as in "Host=db;Password=p".
	foreignKeywords = regexp.MustCompile(`(?i);\s*(password|pwd)\s*=`)
	// credentials matches a password that is in neither of PostgreSQL's forms, as in "user:p@db".
	credentials = regexp.MustCompile(`(?i)(password|pwd)\s*=|:[^/\\]*@`)
	scheme      = regexp.MustCompile(`^([\w+:.-]*?)://`)
)

func isPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://") ||
		keywords.MatchString(location) && !foreignKeywords.MatchString(location)
}

func isFolder(location string) bool { return !isPostgres(location) && checkFolder(location) == nil }

// Describe names a location for a message. Any but a folder's may hold a password.
func Describe(location string) string {
	if !isFolder(location) {
		return "the database"
	}
	return "the folder " + location
}

// checkFolder refuses what was meant as the address of a database. As a folder it
// would keep the data on one machine, and show a password to whoever lists it.
func checkFolder(location string) error {
	const advice = "give a folder or a postgres:// URL"
	if m := scheme.FindStringSubmatch(location); m != nil {
		return fmt.Errorf("cannot store data at a %s:// address: %s", m[1], advice)
	}
	if strings.Contains(location, "://") || credentials.MatchString(location) {
		return errors.New("the place for the data looks like a database's address, but is not in a form that PostgreSQL knows: " + advice)
	}
	return nil
}
