package framework

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
)

// This file decides whether a server speaks revision 2026-07-28 of MCP. In that revision a server sends its client no
// requests, so a handler that sends one, such as a request for elicitation, fails. The answer ends up in
// handling.Setup.RefusesClientRequests.

// refusesClientRequests reports whether a call that starts a server speaks revision 2026-07-28. go-sdk does from
// v1.7.0, on standard output or without sessions, and mcp-go does from v1.0.0.
//
// It reports false for a program that uses that revision's own way to ask for input, or an option of mcp-go's about
// revisions. Such a program knows of the revision, and may send requests only to old clients.
func refusesClientRequests(env *track.Env, c *eval.Call, onStdio bool) bool {
	usesAny := func(ids ...string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return track.IsUsed(c.Program(), id) })
	}
	switch Owner(c.ID[:strings.LastIndexByte(c.ID, '/')]) {
	case goSDKModule:
		knowsRevision := usesAny(goSDKPackage+".InputRequestMap", goSDKPackage+".InputRequest")
		return env.AtLeast(goSDKModule, "v1.7.0") && (onStdio || isStateless(c)) && !knowsRevision
	case mcpGoModule:
		knowsRevision := usesAny(mcpGoServer+".WithLegacyServerInitiatedRequests", mcpGoServer+".NewInputRequestBuilder",
			mcpGoServer+".WithSupportedProtocolVersions", mcpGoPackage+".InputRequests")
		return env.AtLeast(mcpGoModule, "v1.0.0") && !knowsRevision
	}
	return false
}

// lacksNewRevision reports whether a server's list of supported revisions may have none from 2026-07-28 on. An empty
// list stands for all revisions.
func lacksNewRevision(m *eval.Machine, revisions eval.Value) bool {
	items := m.Items(revisions).List
	isNew := func(item eval.Item) bool {
		text, _ := eval.Text(m.Resolve(item.Value))
		return !item.Maybe && text >= "2026-07-28"
	}
	return len(items) > 0 && !slices.ContainsFunc(items, isNew)
}

// isStateless reports whether a call is given options that certainly make go-sdk's HTTP handler keep no sessions.
func isStateless(c *eval.Call) bool {
	if !strings.HasSuffix(c.ID, ".NewStreamableHTTPHandler") {
		return false
	}
	options, isKnown := c.Resolve(c.Arg(1)).(*eval.Pointer)
	return isKnown && !c.May(c.Load(c.Address(options, "Stateless")), false)
}
