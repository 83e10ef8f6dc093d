package facts

import "context"

type service struct{}

//toolvet:tool name=add
func Add(ctx context.Context, a, b int) int { return a + b } // want Add:`tool add {"type":"object","properties":{"a":{"type":"integer"},"b":{"type":"integer"}},"required":\["a","b"\],"additionalProperties":false} -> {"type":"integer"}`

//toolvet:agent
func (service) ping() {} // want ping:`agent ping {"type":"object","properties":{},"additionalProperties":false}$`

func unmarked() {}
