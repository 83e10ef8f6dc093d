package typed

import (
	"fmt"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// Options are what a document does not say.
type Options struct {
	// Package is the name of the Go package.
	Package string
	// GoName returns the name of the Go type at a path in a tool's input or output, or "". It is nil if there is no source.
	// A variant of a union has the path of that, a bar and its tag.
	GoName func(tool string, isInput bool, path string) string
}

// Write adds to out the document in the format "go" or "typescript".
func (opts Options) Write(doc *manifest.Document, name string, out *format.Output) error {
	for _, e := range doc.AllTools() {
		out.WarnOfVariants(kinds.Tool, e)
	}
	if name == "go" {
		return opts.writeGo(doc, out)
	}
	opts.writeTypeScript(doc, out)
	return nil
}

// A tool has the shapes of an entry. Its output is nil if it has no schema.
type tool struct {
	*manifest.Entry

	ident         string
	input, output *shape
}

// newTool reads a tool's schemas. The paths in an output that is wrapped are not those of its Go type.
func (opts Options) newTool(e *manifest.Entry, ident string, input, output *jsontree.Value, isWrapped bool) *tool {
	read := func(schema *jsontree.Value, role string, hasGoNames bool) *shape {
		s := shapeOf(schema, ident+role, role, func(path string) string {
			if opts.GoName == nil || !hasGoNames {
				return ""
			}
			return exported(opts.GoName(e.Name, role == "Input", path))
		})
		if s.name == ident+role || s.name == "" {
			s.doc = fmt.Sprintf("is the %s of the tool %q.\n\n%s", strings.ToLower(role), e.Name, schema.Get("description").Str())
		}
		return s
	}
	t := &tool{Entry: e, ident: ident, input: read(input, "Input", true)}
	if output != nil {
		t.output = read(output, "Output", !isWrapped)
	}
	return t
}

func rootsOf(tools []*tool) (roots []*shape) {
	for _, t := range tools {
		roots = append(roots, t.input)
		if t.output != nil {
			roots = append(roots, t.output)
		}
	}
	return roots
}

// A printer gathers lines of code.
type printer struct{ strings.Builder }

func (p *printer) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }
