// Package assistant is a small support assistant: a chat agent, and the tools that it uses.
package assistant

import (
	"context"
	"strings"
)

//go:generate go run github.com/toolvet/toolvet/cmd/toolvet gen .

// A Role says who wrote a message.
type Role string

// The roles.
const (
	RoleUser      Role = "user"      // the person asking
	RoleAssistant Role = "assistant" // an earlier answer
)

// A Message is one turn of a conversation.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text"` // what was said
}

// ChatInput is a question, with what led up to it.
type ChatInput struct {
	Question string    `json:"question"`          // what the user wants to know
	History  []Message `json:"history,omitempty"` // earlier turns, oldest first
}

// ChatOutput is an answer.
type ChatOutput struct {
	Question string `json:"question"` // the question, as it was understood
	Answer   string `json:"answer"`   // empty if the handbook has none
}

// Chat answers a question from the handbook.
//
//toolvet:agent name=chat tools=search,get_weather,get_user
//toolvet:meta team=support tier=2
func Chat(_ context.Context, in ChatInput) (ChatOutput, error) {
	out := ChatOutput{Question: strings.TrimSpace(in.Question)}
	if pages := Search(out.Question, 1); len(pages) > 0 {
		out.Answer = pages[0].Text
	}
	return out, nil
}

// Escalate hands a question to a person.
//
//toolvet:agent name=escalate
func Escalate(
	question string, // what the handbook could not answer
) ChatOutput {
	return ChatOutput{Question: question, Answer: "A colleague will write to you today."}
}

// Support answers a question, or else passes it on.
//
//toolvet:graph name=support
//toolvet:edge __start__ chat
//toolvet:edge chat __end__ when=answered
//toolvet:edge chat escalate when="no answer"
//toolvet:edge escalate __end__
func Support(ctx context.Context, in ChatInput) (ChatOutput, error) {
	out, err := Chat(ctx, in)
	if err == nil && out.Answer == "" {
		out = Escalate(out.Question)
	}
	return out, err
}
