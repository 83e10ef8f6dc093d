package e2e

import (
	"fmt"
	"go/version"
	"math/rand/v2"
	"runtime"
	"strings"
)

// A typeGenerator writes random declarations, in families of types that use and embed one another.
type typeGenerator struct {
	*rand.Rand

	family []string // the names in this family
	index  int      // of the one being declared
}

const familySize = 5

var (
	leafTypes = strings.Fields(`bool string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64
		string int bool []byte [3]byte []Octet []TextByte Blob Name Count Names Scores Ptr Alias Tree Chain Colour NeverZero
		Text PtrText WriteOnly ReadOnly Stated time.Time time.Duration json.Number big.Int big.Rat big.Float
		net.IP net.IPMask netip.Addr netip.Prefix netip.AddrPort slog.Level Promoted [0]int`)
	keyTypes  = strings.Fields(`string string Name int int8 uint16 uint64 int64 Text Colour`)
	goNames   = strings.Fields(`A B C D Ab AB hidden`)
	jsonNames = []string{"", "", "", "a", "A", "B", "b", "é", "a b", "-", "$x"}
)

func init() {
	if version.Compare(runtime.Version(), "go1.27") >= 0 {
		leafTypes = append(leafTypes, "Appended", "Streamed", "PromotedStream", "Flattened")
		keyTypes = append(keyTypes, "Appended")
	}
}

func (g *typeGenerator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func generateTypes(seed uint64, count int) string {
	var src strings.Builder
	src.WriteString(`package main

import ("encoding/json"; "log/slog"; "math/big"; "net"; "net/netip"; "reflect"; "time")

var _ = []any{json.Valid, slog.New, big.NewInt, net.IPv4, netip.ParseAddr, time.Now}
`)
	var all []string
	for first := 0; first < count; first += familySize {
		g := &typeGenerator{Rand: rand.New(rand.NewPCG(seed, uint64(first)))}
		for i := range familySize {
			g.family = append(g.family, fmt.Sprint(g.oneOf("T", "T", "t"), first+i))
		}
		for i, name := range g.family {
			g.index = i
			fmt.Fprintf(&src, "\ntype %s %s\n\n//toolvet:tool name=%d\nfunc F%[3]d(in %[1]s) %[1]s { return in }\n", name, g.structType(0), first+i)
			all = append(all, "reflect.TypeFor["+name+"]()")
		}
	}
	fmt.Fprintf(&src, "\nvar generated = []reflect.Type{\n%s,\n}\n", strings.Join(all, ",\n"))
	return src.String()
}

// relative returns a type of the family: by value only an earlier one, since Go forbids the cycle.
func (g *typeGenerator) relative() string {
	if g.index > 0 && g.IntN(2) == 0 {
		return g.family[g.IntN(g.index)]
	}
	return "*" + g.oneOf(g.family...)
}

func (g *typeGenerator) structType(depth int) string {
	fields := []string{"pad int"} // so that a value with everything set is never zero
	taken := make(map[string]bool)
	for range 1 + g.IntN(5-depth) {
		name, typ, tag := g.oneOf(goNames...), g.anyType(depth+1), g.tag()
		switch roll := g.IntN(20); {
		case roll < 5 && depth == 0:
			typ = g.relative()
			if name = strings.TrimPrefix(typ, "*"); g.IntN(4) > 0 {
				tag = ""
			}
		case roll == 5 && depth == 0:
			name = g.oneOf("Name", "Names", "hiddenInt", "Count")
			typ = g.oneOf("", "*") + name
		case roll == 6: // any value fits these, which the test tells by the name
			name, typ, tag = "Loose", g.oneOf("any", "json.RawMessage", "*any"), g.oneOf("", "`json:\",omitempty\"`")
		case roll == 7:
			typ, tag = g.oneOf("chan int", "func()"), "`json:\"-\"`"
		}
		if base := strings.TrimPrefix(typ, "*"); base == "slog.Level" || base == "ReadOnly" || typ == "Ptr" {
			tag = strings.Replace(tag, ",string", ",", 1) // toolvet refuses it with an unmarshaler or a named pointer
		}
		if typ == "[0]int" {
			tag = "" // with omitempty or omitzero, no value would show the key
		}
		if !taken[name] && strings.TrimPrefix(typ, "*") == name {
			fields = append(fields, typ+" "+tag)
		} else if !taken[name] {
			fields = append(fields, name+" "+typ+" "+tag)
		}
		taken[name] = true
	}
	return "struct {\n" + strings.Join(fields, "\n") + "\n}"
}

func (g *typeGenerator) tag() string {
	tag := g.oneOf(jsonNames...) + g.oneOf("", "", ",", ",omitempty", ",omitzero", ",string", ",omitempty,string", ",unheard")
	if tag == "" {
		return ""
	}
	return fmt.Sprintf("`json:%q`", tag)
}

func (g *typeGenerator) anyType(depth int) string {
	if depth > 3 {
		return g.leaf(depth)
	}
	switch g.IntN(14) {
	case 0, 1:
		return "*" + g.anyType(depth+1)
	case 2:
		return "[]" + g.anyType(depth+1)
	case 3:
		return "[2]" + g.anyType(depth+1)
	case 4:
		return "map[" + g.oneOf(keyTypes...) + "]" + g.anyType(depth+1)
	case 5:
		return g.structType(depth)
	case 6:
		return g.relative()
	case 7:
		return "Pair[" + g.oneOf(keyTypes...) + ", " + g.anyType(depth+1) + "]"
	}
	return g.leaf(depth)
}

func (g *typeGenerator) leaf(depth int) string {
	if leaf := g.oneOf(leafTypes...); leaf != "[0]int" || depth == 1 {
		return leaf
	}
	return "int"
}
