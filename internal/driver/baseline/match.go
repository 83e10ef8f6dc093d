package baseline

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
)

// Subtract returns the findings that a baseline lacks, and its records that match none. Each record covers one finding.
func Subtract(findings []driver.Finding, records []Record) (fresh []driver.Finding, unused []Record) {
	type key struct {
		rule  *rule.Rule
		entry string
	}
	candidates := make(map[key][]int)
	for i, r := range records {
		k := key{r.Rule, r.Entry}
		candidates[k] = append(candidates[k], i)
	}
	isUsed := make([]bool, len(records))
	// take marks the first unused record that covers a finding, and reports whether there is one.
	take := func(f driver.Finding) bool {
		// A fault that several entries share may have been recorded under any of them.
		for _, entry := range append(slices.Clip(f.Entries), "") {
			for _, i := range candidates[key{f.Rule, field(entry)}] {
				if !isUsed[i] && records[i].covers(f) {
					isUsed[i] = true
					return true
				}
			}
		}
		return false
	}
	fresh = slices.DeleteFunc(slices.Clone(findings), take)
	for i, r := range records {
		if !isUsed[i] {
			unused = append(unused, r)
		}
	}
	return fresh, unused
}

// covers reports whether the record is that of a finding, given that their rules and entries agree.
func (r Record) covers(f driver.Finding) bool {
	if r.released != nil {
		return r.released.covers(f)
	}
	return r.Package == f.Package && r.Subject == field(f.Subject) && (r.Entry != "" || f.Entries == nil)
}
