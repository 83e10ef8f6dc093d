// Command golangci is golangci-lint with the toolvet plugin built in. It is what
// "golangci-lint custom" builds, but comes from the module proxy, not from a clone.
package main

import (
	"fmt"
	"os"

	"github.com/golangci/golangci-lint/v2/pkg/commands"

	_ "github.com/toolvet/toolvet/analyzer/golangci"
)

func main() {
	// golangci-lint keys its cache by the binary's hash only if the version is (devel).
	if err := commands.Execute(commands.BuildInfo{Version: "(devel)"}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}
