//go:build integration

package e2e

func init() {
	releases = append(releases, []release{
		{module: "gosdk", version: "v1.6.0"}, {module: "gosdk", version: "v1.2.0"},
		{module: "mcpgo", version: "v0.58.0"}, {module: "mcpgo", version: "v0.50.0"},
		{module: "mcpgo", version: "v0.45.0", tags: "invopop"},
		{module: "genkit"}, {module: "eino"}, {module: "fantasy"}, {module: "providers"},
		{module: "anthropic"}, {module: "anthropic", version: "v1.84.0"}, {module: "anthropic", version: "v1.45.0"},
	}...)
}
