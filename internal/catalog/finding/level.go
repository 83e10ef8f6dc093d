package finding

import "slices"

// A Level says how much a finding matters. A diagnostic carries it as its category.
type Level int8

// The levels, in order. A finding that names none is a warning.
const (
	Note    Level = iota - 1 // advice, which is shown only when asked for
	Warning                  // it misleads a model or a client
	Error                    // it will fail at run time
)

// LevelNames spells the levels, from the lowest.
var LevelNames = []string{"note", "warning", "error"}

func (l Level) String() string { return LevelNames[l-Note] }

// ParseLevel returns the level of the given name, and whether there is one.
func ParseLevel(name string) (Level, bool) {
	i := slices.Index(LevelNames, name)
	if i < 0 {
		return Warning, false
	}
	return Note + Level(i), true
}
