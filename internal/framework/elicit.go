package framework

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// refusesElicitation reports whether a call that serves does so with revision 2026-07-28, on which a server sends no requests.
// It is false for a program that knows of that revision's way to ask, and may keep the old one only for old clients.
func (env *env) refusesElicitation(c *eval.Call, onStdio bool) bool {
	isUsed := func(id string) bool {
		return slices.ContainsFunc(c.Program().Users(id), func(fn *ir.Func) bool { return !fn.Unit.Library })
	}
	switch Owner(c.ID[:strings.LastIndexByte(c.ID, '/')]) {
	case goSDKModule:
		knowsRevision := isUsed(goSDKPackage+".InputRequestMap") || isUsed(goSDKPackage+".InputRequest")
		return env.atLeast(goSDKModule, "v1.7.0") && (onStdio || isStateless(c)) && !knowsRevision
	case mcpGoModule:
		knowsRevision := isUsed(mcpGoServer+".WithLegacyServerInitiatedRequests") || isUsed(mcpGoServer+".NewInputRequestBuilder") || isUsed(mcpGoPackage+".InputRequests")
		return env.atLeast(mcpGoModule, "v1.0.0") && !knowsRevision
	}
	return false
}

// isStateless reports whether a call is given options that certainly make go-sdk's HTTP handler keep no sessions.
func isStateless(c *eval.Call) bool {
	if !strings.HasSuffix(c.ID, ".NewStreamableHTTPHandler") {
		return false
	}
	options, isKnown := c.Resolve(c.Arg(1)).(*eval.Pointer)
	return isKnown && !c.May(c.Load(c.Address(options, "Stateless")), false)
}
