package runner

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/registry"
)

// ArgumentsVariable names the environment variable that has the arguments of a call, unless they are on standard input.
const ArgumentsVariable = "TOOLVET_ARGUMENTS"

// A Call is the job of toolvet call.
type Call struct {
	Name string
	// Yes answers every question. Otherwise OnTerminal says that standard input can.
	Yes, OnTerminal bool
}

// Run is a [Job].
func (c Call) Run(ctx context.Context, output io.Writer) (int, error) {
	d := find(c.Name)
	args := []byte(os.Getenv(ArgumentsVariable))
	_ = os.Unsetenv(ArgumentsVariable)
	if len(args) == 0 {
		var err error
		args, err = io.ReadAll(os.Stdin)
		if err != nil {
			return exitBroken, err
		}
	}
	result, err := d.Call(registry.WithConfirmer(ctx, c.ask), args)
	if panicked, ok := errors.AsType[*registry.PanicError](err); ok {
		_, _ = os.Stderr.Write(panicked.Stack)
	}
	if err != nil {
		return exitFailed, err
	}
	if _, err := fmt.Fprintf(output, "%s\n", result); err != nil {
		return exitBroken, err
	}
	return 0, nil
}

// find returns the tool of a name, or else the agent, the prompt or the resource. toolvet has seen that there is one.
func find(name string) registry.Definition {
	if d, ok := registry.ToolSchema(name); ok {
		return d
	}
	if d, ok := registry.AgentSchema(name); ok {
		return d
	}
	if d, ok := registry.Default.Prompts()[name]; ok {
		return d
	}
	resources := registry.Default.Resources()
	for _, key := range slices.Sorted(maps.Keys(resources)) {
		if resources[key].Name == name {
			return resources[key]
		}
	}
	return resources[name]
}

func (c Call) ask(ctx context.Context, message string) (bool, error) {
	switch {
	case c.Yes:
		return true, nil
	case !c.OnTerminal:
		return false, fmt.Errorf("%s asks %q, and there is no terminal to answer on; give -yes to allow it", c.Name, message)
	}
	// The message may hold a model's text, which must not act on the terminal.
	quoted := strconv.Quote(message)
	fmt.Fprintf(os.Stderr, "%s [y/N] ", strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`))
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes", nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
