package registry

import (
	"cmp"
	"context"
	"errors"
)

var (
	errDeclined = errors.New("the user did not allow it")
	errNobody   = errors.New("it needs the user's consent, and this program has no way to ask for that")
)

type confirmerKey struct{}

// Confirm asks the user, by whatever route the call came. It fails if they decline, or cannot be asked.
//
// Return its error at once. On MCP's revision 2026-07-28 a question ends the call, and the client makes the call again
// with the answer. So a function may run twice up to its question, and must ask the same one both times.
func Confirm(ctx context.Context, message string) error {
	ask, _ := ctx.Value(confirmerKey{}).(func(context.Context, string) (bool, error))
	if ask == nil {
		return errNobody
	}
	allowed, err := ask(ctx, message)
	if err == nil && !allowed {
		return errDeclined
	}
	return cmp.Or(err, ctx.Err())
}

// WithConfirmer returns a context in whose calls [Confirm] puts its questions to ask.
func WithConfirmer(ctx context.Context, ask func(ctx context.Context, message string) (bool, error)) context.Context {
	return context.WithValue(ctx, confirmerKey{}, ask)
}
