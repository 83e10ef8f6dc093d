package fragment

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/manifest"
)

// A Server is the tools that one MCP server lists. Those whose server is not known count as one server's, with no name.
type Server struct {
	Name   string
	Tools  []*manifest.Entry // sorted by name, each the first of its variants
	Places []Place           // of each of Tools
	// Instructions is the server's own entry, at InstructionsPlace, or nil if it has none.
	Instructions      *manifest.Entry
	InstructionsPlace Place
}

// Servers returns the servers of the fragments, sorted by name. It leaves any errors for [Merge] to return.
func Servers(fragments []*Fragment) (servers []*Server) {
	doc, places, _ := Merge(fragments)
	if doc == nil {
		return nil
	}
	names := make(map[Place][]string)
	for _, r := range Records(Unique(fragments)) {
		if r.Server != "" && !slices.Contains(names[r.Place], r.Server) {
			names[r.Place] = append(names[r.Place], r.Server)
		}
	}
	byName := make(map[string]*Server)
	for _, first := range doc.AllTools() {
		for _, e := range append([]*manifest.Entry{first}, first.Variants...) {
			own := names[places[e]]
			if own == nil && e == first {
				own = []string{""}
			}
			for _, name := range own {
				s := cmp.Or(byName[name], &Server{Name: name})
				byName[name] = s
				if len(s.Tools) == 0 || s.Tools[len(s.Tools)-1].Name != e.Name {
					s.Tools, s.Places = append(s.Tools, e), append(s.Places, places[e])
				}
			}
		}
	}
	for name, e := range doc.Servers {
		s := cmp.Or(byName[name], &Server{Name: name})
		s.Instructions, s.InstructionsPlace, byName[name] = e, places[e], s
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		servers = append(servers, byName[name])
	}
	return servers
}

// AlwaysServed returns the labels of the entries that each command among the fragments lists, whatever its settings.
func AlwaysServed(fragments []*Fragment) (names []string) {
	commands, counts := 0, make(map[string]int)
	for _, f := range Unique(fragments) {
		own := make(map[string]bool)
		for _, r := range f.Records {
			own[r.Label()] = own[r.Label()] || r.Always
		}
		if !f.Command || len(own) == 0 {
			continue
		}
		commands++
		for name, always := range own {
			if always {
				counts[name]++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < commands })
	return slices.Sorted(maps.Keys(counts))
}
