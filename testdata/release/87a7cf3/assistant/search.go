package assistant

import (
	"slices"
	"strings"
)

// A Page is one page of the handbook.
type Page struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

var handbook = []Page{
	{"Refunds", "Refunds reach your account within five working days."},
	{"Shipping", "Orders ship within two days, unless storms close the roads."},
	{"Passwords", "Reset your password from the sign-in page."},
}

// Search finds the handbook's pages on a topic.
//
// Args:
//
//	query: words that may be in a page's title
//	limit: the most pages to return
//
// Returns:
//
//	The pages that match, in the handbook's order.
//
//toolvet:tool name=search readonly
//toolvet:param limit default=5 minimum=1 maximum=20
func Search(query string, limit int) []Page {
	pages := slices.DeleteFunc(slices.Clone(handbook), func(p Page) bool {
		return !strings.Contains(strings.ToLower(query), strings.ToLower(strings.TrimSuffix(p.Title, "s")))
	})
	return pages[:min(limit, len(pages))]
}
