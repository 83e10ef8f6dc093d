package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolvet/toolvet/internal/live"
	"github.com/toolvet/toolvet/internal/live/host"
)

func (c *cli) call(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	c.serverFlags(flags)
	flags.StringVar(&c.server.URL, "url", "", "the `URL` of a server that speaks streamable HTTP")
	yes := flags.Bool("yes", false, "allow whatever a marked function asks the user about")
	return func(ctx context.Context, args []string) error {
		isOnServer := c.server.URL != "" || len(c.server.Command) > 0
		switch {
		case len(args) == 0 || args[0] == "" || len(args) == 1 && !isOnServer:
			return errors.New(`call needs a name, and the arguments as JSON or - for standard input, as in: toolvet call search '{"query": "tea"}'`)
		case len(args) > 1 && args[1] != "-" && !json.Valid([]byte(args[1])):
			return fmt.Errorf("the arguments, %s, are not JSON; write {} for none, and put single quotes around them for the shell", args[1])
		case isOnServer && len(args) > 2:
			return errors.New("a call on a server reads no source; name no packages")
		case isOnServer:
			return c.callServer(ctx, args[0], args[1:])
		}
		job := host.Job{Call: args[0], Yes: *yes}
		if args[1] != "-" {
			input, isFile := c.stdin.(*os.File)
			job.Arguments, job.OnTerminal = args[1], isFile && term.IsTerminal(int(input.Fd()))
		}
		return c.host(ctx, job, args[2:])
	}
}

// callServer makes one call on an MCP server, and prints the result. There is no operand if the request is to have no arguments at all.
func (c *cli) callServer(ctx context.Context, name string, operands []string) (err error) {
	var arguments json.RawMessage
	if slices.Equal(operands, []string{"-"}) {
		if err := json.NewDecoder(transform.NewReader(c.stdin, unicode.BOMOverride(transform.Nop))).Decode(&arguments); err != nil {
			return fmt.Errorf("standard input does not hold the arguments as JSON: %w", err)
		}
	} else if len(operands) > 0 {
		arguments = json.RawMessage(operands[0])
	}
	answer, err := c.liveServer().Call(ctx, name, arguments)
	if _, isNoAnswer := errors.AsType[live.NoAnswerError](err); isNoAnswer {
		answer.Failure = err.Error()
	} else if err != nil {
		return err
	}
	if answer.Result != nil {
		if err := c.printJSON(answer.Result); err != nil {
			return err
		}
	}
	if answer.Failure != "" {
		c.note("%s", answer.Failure)
		return errFindings
	}
	return nil
}
