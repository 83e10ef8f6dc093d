// Package wrap registers tools in invopop's dialect, for the fixtures that need it.
package wrap

// Tool stands for a wrapper that toolvet cannot follow.
//
//toolvet:register tool name=name description=description input=In dialect=invopop
func Tool[In any](name, description string) {}
