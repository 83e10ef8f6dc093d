package eval

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// Implementations returns the methods, of the program's own types, that a call of an interface's method may reach.
// It returns nil for an ID that is not that of a method of one of the program's interfaces.
func (p *Program) Implementations(id string) []*ir.Func {
	return p.implementations.get(id, func() []*ir.Func { return p.findImplementations(id) })
}

func (p *Program) findImplementations(id string) (methods []*ir.Func) {
	name := ir.LastName(id)
	if iface := p.declared(strings.TrimSuffix(id, "."+name)); iface != nil && iface.Kind == ir.Interface {
		for _, unit := range p.units {
			for _, method := range unit.MethodsNamed(name) {
				receiver := p.declared(strings.TrimSuffix(method.ID, "."+name))
				if receiver == nil || unit.Library {
					continue
				}
				if implements, _ := ir.PointerTo(receiver).Implements(iface); implements {
					methods = append(methods, method)
				}
			}
		}
	}
	// A type of which the program makes no value is most often a mock for its tests.
	isNeverMade := func(method *ir.Func) bool {
		receiver := p.declared(strings.TrimSuffix(method.ID, "."+name))
		return receiver.Kind == ir.Struct && !slices.ContainsFunc(p.Users(receiver.QualifiedName()), func(user *ir.Func) bool {
			return !strings.HasPrefix(user.ID, receiver.QualifiedName()+".")
		})
	}
	if made := slices.DeleteFunc(slices.Clone(methods), isNeverMade); len(made) > 0 {
		return made
	}
	return methods
}

// declared returns the type of the given ID, if the program has the code of its package, and else nil.
func (p *Program) declared(id string) *ir.Type {
	name := ir.LastName(id)
	unit := p.byPath[strings.TrimSuffix(id, "."+name)]
	if unit == nil {
		return nil
	}
	for _, d := range unit.Content().Types {
		if d.Type.Name == name {
			return d.Type
		}
	}
	return nil
}
