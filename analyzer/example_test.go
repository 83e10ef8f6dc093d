package analyzer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolvet/toolvet/analyzer"
)

func ExampleLoad() {
	doc, err := analyzer.Load(context.Background(), analyzer.Config{Dir: "../examples"}, "./assistant")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", doc.Tools["get_user"].InputSchema)
	// Output:
	// {"type":"object","properties":{"id":{"type":"string","description":"the account's ID, such as u1","pattern":"^u[0-9]+$"}},"required":["id"],"additionalProperties":false}
}

func ExampleAnalyzers() {
	// Give them to multichecker.Main, beside your own.
	for _, a := range analyzer.Analyzers() {
		fmt.Print(a.Name, " ")
	}
	// Output: marker signature description jsontype schematag toolname sdkschema portability handler protocol injection resource stdio annotations graph unregistered generated unresolved export
}
