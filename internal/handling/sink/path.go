package sink

import (
	"path"
	"strings"
)

// FileMarkers returns the values that lead a path out of its directory. The third gets past code that removes each "../" once.
func FileMarkers(plain string) []string {
	return []string{"../" + plain, plain + "/../../" + plain, "....//" + plain, Parent}
}

// ComparePaths reports whether a path has left the directory that the plain one has before the given value.
// It is doubtful if it names only that directory's parent, which is no file to read or write.
func ComparePaths(plain, marked, value string) Verdict {
	at := strings.LastIndex(plain, value)
	if at < 0 {
		at = len(commonPrefix(plain, marked))
	}
	dir, marked := path.Clean(plain[:strings.LastIndexByte(plain[:at], '/')+1]), path.Clean(marked)
	switch {
	case dir == "." && !strings.HasPrefix(marked+"/", "../"), dir == "/", marked == dir, strings.HasPrefix(marked, dir+"/"):
		return Same
	case marked == path.Dir(dir), marked == ".":
		return Doubtful
	}
	return Changed
}
