// Desk is a whole MCP server, with tools, prompts and a template, that uses the SDK only to start.
package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

//go:generate go run github.com/toolvet/toolvet/cmd/toolvet gen .

// A Ticket is one customer's request.
type Ticket struct {
	ID      int    `json:"id"`
	Subject string `json:"subject"`
}

// Tone is how a reply sounds.
type Tone string

// The tones.
const (
	Formal   Tone = "formal"
	Friendly Tone = "friendly"
)

var tickets = []Ticket{{1, "The invoice is wrong"}, {2, "I cannot sign in"}}

// Count says how many tickets are open.
//
//toolvet:tool name=count_tickets readonly
func Count() int { return len(tickets) }

// Search finds the tickets whose subject has some words.
//
//toolvet:tool name=search_tickets readonly
//toolvet:param words "a part of the subject"
func Search(words string) []Ticket {
	return slices.DeleteFunc(slices.Clone(tickets), func(t Ticket) bool { return !strings.Contains(t.Subject, words) })
}

// Read gives one ticket.
//
//toolvet:resource uri=desk://tickets/{id} name=ticket
//toolvet:param id "the ticket's number"
func Read(id int) (Ticket, error) {
	i := slices.IndexFunc(tickets, func(t Ticket) bool { return t.ID == id })
	if i < 0 {
		return Ticket{}, fs.ErrNotExist
	}
	return tickets[i], nil
}

// Triage asks the model to sort a ticket.
//
//toolvet:prompt name=triage
//toolvet:param id "the ticket's number"
func Triage(id int) (string, error) {
	ticket, err := Read(id)
	return fmt.Sprintf("How urgent is %q? Use the search_tickets tool to find others like it.", ticket.Subject), err
}

// Reply asks the model to answer a customer.
//
//toolvet:prompt name=reply
//toolvet:param question "what the customer wrote"
//toolvet:param tone default=friendly
func Reply(question string, tone Tone) []registry.Message {
	return []registry.Message{
		{Text: fmt.Sprintf("Answer my next message in a %s tone.", tone)},
		{Role: "assistant", Text: "I will."},
		{Text: question},
	}
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "desk", Version: "1"}, nil)
	if err := mcpserver.Add(server, registry.Default, nil); err != nil {
		log.Fatal(err)
	}
	if err := server.Run(context.Background(), new(mcp.StdioTransport)); err != nil {
		log.Fatal(err)
	}
}
