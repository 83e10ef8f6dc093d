// Package shared has types that tools in other packages use.
package shared

// Filter narrows a search.
type Filter struct {
	Since string // the earliest date
	Bare  string //no:doc // want `field Query.Filter.Bare has no description.* \(description\)`
	//toolvet:ignore description its name says it all
	Language string
}

// Job cannot be encoded.
type Job struct {
	Done chan bool // closed at the end // want `field Job.Done has type chan bool.* \(jsontype\)`
}

// Lookup finds a record.
//
//toolvet:tool name=lookup
func Lookup() {}
