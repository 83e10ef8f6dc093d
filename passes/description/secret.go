package description

import (
	"regexp"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
)

// secretName matches the names of environment variables that hold a secret. The word must come last,
// since TOKEN_URL and PASSWORD_FILE only say where one is.
var secretName = regexp.MustCompile(`(?i)(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASS|PASSPHRASE|PAT|APIKEY|(API|ACCESS|SECRET|PRIVATE|AUTH|APP)_KEY)$`)

// secrets finds the secrets that every client is sent when it lists an entry:
//
//	mcp.Description(fmt.Sprintf("the password (default: %s)", os.Getenv("DB_PASSWORD")))
func secrets(e *entry.Entry) (findings []finding.Finding) {
	for _, quote := range e.ExposedVariables {
		if secretName.MatchString(quote.Variable) {
			f := finding.About(rule.DescriptionSecret, e,
				"has the value of $%s in its %s, which every client and model is sent; name the variable, and leave its value out", quote.Variable, quote.Key)
			findings = append(findings, f.On("$"+quote.Variable))
		}
	}
	return findings
}
