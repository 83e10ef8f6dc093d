package sink

import (
	"regexp"
	"slices"
	"strings"
)

// SQLMarkers returns the values that add tokens to a statement: in a literal, in a quoted identifier, or in neither.
// Each adds a condition that no row meets, or a comment.
func SQLMarkers(plain string) []string {
	return []string{
		plain + "' AND '1'='0", plain + " AND 1=0", plain + `" AND "1"="0`, plain + "` AND `1", plain + "] AND [1",
		plain + "'||'" + plain, plain + "/**/" + plain, plain + "+" + plain,
	}
}

// The tokens of SQL, with and without MySQL's backslashes in strings. No token is longer in one dialect for any other reason.
var (
	standardToken = sqlToken(`'(?:[^']|'')*'|"(?:[^"]|"")*"`)
	mysqlToken    = sqlToken(`'(?:[^'\\]|''|\\.)*'|"(?:[^"\\]|""|\\.)*"`)
)

func sqlToken(quoted string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)` + quoted + "|`(?:[^`]|``)*`" + `|\[(?:[^\]]|\]\])*\]|--[^\n]*|/\*.*?\*/|[\pL\pN_$@]+|\S`)
}

// CompareSQL compares the numbers of tokens in two statements. It is doubtful if that depends on the database.
func CompareSQL(plain, marked string) Verdict {
	differs := func(token *regexp.Regexp) bool {
		return len(token.FindAllString(marked, -1)) > len(token.FindAllString(plain, -1))
	}
	if differs(standardToken) != differs(mysqlToken) {
		return Doubtful
	}
	return changedIf(differs(standardToken))
}

// A SQLPlace says how much of a statement a word stands for.
type SQLPlace uint8

// The places of a word in a statement.
const (
	AsOperand   SQLPlace = iota // a value or a name
	AsCondition                 // all that follows WHERE or HAVING
	AsStatement                 // all of it, a subquery, or what EXPLAIN is given
)

// PlaceInSQL returns the place of a word in a statement.
func PlaceInSQL(statement, word string) SQLPlace {
	tokens := standardToken.FindAllString(strings.ToUpper(statement), -1)
	i := slices.Index(tokens, strings.ToUpper(word))
	if i < 0 {
		return AsOperand
	}
	before, after := tokens[:i], append(tokens[i+1:], ";")[0]
	endsIn := func(words ...string) bool {
		return len(before) >= len(words) && slices.Equal(before[len(before)-len(words):], words)
	}
	isVerb := func(token string) bool {
		return slices.Contains([]string{"SELECT", "INSERT", "UPDATE", "DELETE", "FOR", "TABLE"}, token)
	}
	switch {
	case i == 0, endsIn(";"), endsIn("FROM", "("), endsIn("AS", "("), before[0] == "EXPLAIN" && !slices.ContainsFunc(before, isVerb):
		return AsStatement
	case (endsIn("WHERE") || endsIn("HAVING")) && slices.Contains([]string{";", ")", "ORDER", "GROUP", "LIMIT"}, after):
		return AsCondition
	}
	return AsOperand
}

var statementStart = regexp.MustCompile(`(?s)^\s*(?:SELECT\s.*\bFROM\s|INSERT\s+INTO\s|UPDATE\s+\S+\s+SET\s|DELETE\s+FROM\s|` +
	`(?:DROP|CREATE|ALTER|TRUNCATE)\s+(?:TABLE|DATABASE|SCHEMA|INDEX|VIEW)\s|(?:DESCRIBE|SHOW\s+[A-Z ]+)\s|` +
	`select\s.*\bfrom\s+\S+\s+where\s|insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s+\S+\s+where\s)`)

// IsSQL reports whether a text that is given to an unknown function is plainly a statement.
func IsSQL(text string) bool { return statementStart.MatchString(text) }
