// Package settings has variables that other packages set.
package settings

type Settings struct{ Name string }

func (s *Settings) SetName(name string) { s.Name = name }

var (
	Current      = &Settings{Name: "before"}
	Experimental = false
)
