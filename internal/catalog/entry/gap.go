package entry

import "go/token"

// A Gap is something about an entry that could not be read.
type Gap struct {
	// Key is a key of the entry in the document, or [Serving].
	Key string `json:"key"`
	// Cause names what stood in the way, as in "a call of os.ReadFile".
	Cause string `json:"cause"`
	// Place is where knowledge was lost.
	Place Place `json:"place"`
	// Open says that a package which imports this one may yet close the gap.
	Open bool `json:"open,omitempty"`
	// Pos is the place, or the nearest to it in the package under analysis.
	Pos token.Pos `json:"-"`
}

// Serving is the key of the gap that makes an entry unconfirmed.
const Serving = "unconfirmed"

// Explain says what is not known and why, and what would help. It continues a sentence that starts with the entry.
func (g Gap) Explain() string {
	switch {
	case g.Key == Serving:
		return "is not seen to reach a server or a request, because of " + g.Cause + "; register it in code that toolvet can follow, or compare with toolvet verify"
	case g.Open:
		return "has its " + g.Key + " from " + g.Cause + "; name the packages that call it too, or give it a //toolvet:register directive"
	}
	return "has its " + g.Key + " from " + g.Cause + "; make it from constants, or read it from the running server with toolvet export -from-mcp"
}
