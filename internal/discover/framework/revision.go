package framework

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
)

// refusesClientRequests reports whether a call that serves does so with revision 2026-07-28, on which a server sends no requests.
// It is false for a program that knows of that revision's way to ask, and may keep the old one only for old clients.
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

// lacksNewRevision reports whether a list of the revisions that a server speaks may lack that one. An empty list stands for all.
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
