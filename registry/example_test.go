package registry_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/registry"
)

func Example() {
	// Importing the package has registered its functions.
	search, _ := registry.ToolSchema("search")
	for _, args := range []string{`{"query": "passwords"}`, `{"query": "refunds", "limit": 50}`} {
		result, err := search.Call(context.Background(), []byte(args))
		if err != nil {
			fmt.Println("error:", err)
			continue
		}
		fmt.Println(string(result))
	}
	// Output:
	// [{"title":"Passwords","text":"Reset your password from the sign-in page."}]
	// error: invalid arguments for search: limit: got 50, want at most 20
}

func ExampleDefinition_Start() {
	r := registry.New()
	if err := assistant.RegisterService(r, assistant.NewService()); err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	pending := r.Tools()["get_user"].Start(ctx, []byte(`{"id": "u2"}`))
	result, err := pending.Wait(ctx)
	fmt.Printf("%s %v\n", result, err)
	// Output: {"id":"u2","plan":"team","seats":12} <nil>
}
