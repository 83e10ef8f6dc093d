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
				if byName[name] = s; len(s.Tools) == 0 || s.Tools[len(s.Tools)-1].Name != e.Name {
					s.Tools, s.Places = append(s.Tools, e), append(s.Places, places[e])
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		servers = append(servers, byName[name])
	}
	return servers
}
