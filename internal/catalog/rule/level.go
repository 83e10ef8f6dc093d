package rule

import "slices"

// A Level says how much a finding matters. A diagnostic carries it as its category.
type Level int8

// The levels, in order.
const (
	Note    Level = iota - 1 // it is harmless, a matter of taste, or not proved; it is shown only when asked for
	Warning                  // a maintainer would change the code
	Error                    // toolvet has proved that start-up or a call fails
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
