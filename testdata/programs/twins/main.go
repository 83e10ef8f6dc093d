// Each tool's description is computed with the standard library.
package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func js(v any) string {
	b, err := json.Marshal(v)
	if err != nil {
		return "error"
	}
	return string(b)
}

type level int

func (l level) String() string { return "L" + strconv.Itoa(int(l)) }

type pt struct {
	A int     `json:"a,omitempty"`
	B *int    `json:"b,omitzero"`
	C float32 `json:"c"`
	D string  `json:"d,string"`
	E []byte  `json:"e"`
}

type gs struct{}

func (gs) GoString() string { return "GS" }

type ft struct{}

func (ft) Format(f fmt.State, _ rune) { fmt.Fprint(f, "FT") }

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	add := func(name, about string) {
		s.AddTool(&mcp.Tool{Name: name, Description: "=" + about, InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	}
	add("deletefunc_all", js(slices.DeleteFunc([]string{"a"}, func(string) bool { return true })))
	add("delete_all", js(slices.Delete([]string{"a"}, 0, 1)))
	add("compact_empty", js(slices.Compact([]string{})))
	add("concat_empty", js(slices.Concat([]string{}, []string{})))
	add("insert_none", js(slices.Insert([]string{}, 0)))
	add("grow_nil", js(slices.Grow([]string(nil), 3)))
	add("sorted_empty", js(slices.Sorted(maps.Keys(map[string]int{}))))
	add("clone_empty", js(slices.Clone([]string{})))
	{
		a := []string{"a", "b", "c"}
		_ = slices.Delete(a, 0, 1)
		add("delete_tail", js(a))
	}
	{
		a := make([]string, 2, 8)
		b := slices.Grow(a, 1)
		b[0] = "x"
		add("grow_alias", js(a))
	}
	{
		names, rank := []string{"a", "b", "c"}, []int{2, 1, 3}
		sort.SliceStable(names, func(i, j int) bool { return rank[i] < rank[j] })
		add("sort_parallel", js(names))
	}
	{
		names, rank := []string{"a", "b", "c"}, []int{1, 2, 3}
		sort.Slice(names, func(i, j int) bool { return rank[i] < rank[j] })
		add("sort_parallel2", js(names))
	}
	{
		names := []string{"b", "a", "c"}
		sort.SliceStable(names, func(i, j int) bool { return i > j })
		add("sort_reverse_idiom", js(names))
	}
	{
		names := []string{"b", "a", "c"}
		sort.SliceStable(names, func(i, j int) bool { return names[i] == "c" || names[j] != "c" && i < j })
		add("sort_index_tiebreak", js(names))
	}
	add("nan", fmt.Sprint(cmp.Compare(math.NaN(), 1), cmp.Less(math.NaN(), 1)))
	{
		var b bytes.Buffer
		b.WriteString("a,b,")
		b.Truncate(b.Len() - 1)
		add("truncate", b.String())
	}
	{
		var b bytes.Buffer
		e := json.NewEncoder(&b)
		e.SetEscapeHTML(false)
		e.SetIndent("", " ")
		e.Encode(map[string]any{"a": "<&>", "b": []int{}})
		add("encoder", b.String())
	}
	add("json_html", js("<a>&\u2028\xff\b\f"))
	add("json_float", js([]any{1e21, 1e-7, 100000000.0, float32(0.1), -0.0, uint64(math.MaxUint64)}))
	add("json_struct", js(pt{C: 0.1, D: "x", E: []byte("hi")}))
	add("json_intkeys", js(map[int]string{10: "a", 9: "b"}))
	add("json_raw", js(json.RawMessage("{ \"a\" : \"<\" , \"n\": 1.0}")))
	add("json_duration", js(time.Second))
	{
		var v struct {
			Name string
			N    int
		}
		err := json.Unmarshal([]byte(`{"NAME":"x","name":"y","n":"bad"}`), &v)
		add("unmarshal_fold", fmt.Sprint(v, err != nil))
	}
	{
		var v any
		json.Unmarshal([]byte(`{"n":12345678901234567890,"f":1.0,"z":1,"a":2}`), &v)
		add("unmarshal_any", js(v))
	}
	{
		v := struct {
			L []int
			M map[string]int
		}{[]int{1, 2, 3}, map[string]int{"k": 1}}
		json.Unmarshal([]byte(`{"L":[9],"M":{"j":2}}`), &v)
		add("unmarshal_merge", js(v))
	}
	add("fmt_stringer", fmt.Sprintf("%v %d %s %q %5v|%-5v|%x", level(1), level(1), level(1), level(1), level(1), level(1), level(1)))
	add("fmt_nested", fmt.Sprintf("%v %v %+v", []level{1}, map[level]level{2: 1, 1: 2}, struct{ A, b level }{1, 2}))
	add("fmt_types", fmt.Sprintf("%T %T %#v %#v %#v", level(1), []level{}, level(1), []string{"a"}, gs{}))
	add("fmt_formatter", fmt.Sprintf("%v %s", ft{}, ft{}))
	add("fmt_bad", fmt.Sprintf("%d %s %[1]q %!", "a", level(2)))
	add("fmt_badverb", fmt.Sprintf("%t %f", level(2), int8(3)))
	add("fmt_f32", fmt.Sprint(float32(0.1), 1e6, 1e21, uint8(200), 'x', []byte("a"), [2]byte{1, 2}, nil))
	add("fmt_sprint", fmt.Sprint("a", 1, 2, "b", level(1), level(2), time.Second))
	add("fmt_err", fmt.Sprint(errors.New("x"), fmt.Errorf("a: %w", errors.New("b"))))
	add("fmt_month", fmt.Sprintf("%v %d %s", time.March, time.March, 90*time.Second))
	add("split_empty", js(strings.Split("", ","))+js(strings.Fields(""))+js(slices.Collect(strings.SplitSeq("", ""))))
	{
		n, err := strconv.Atoi("x")
		add("atoi", fmt.Sprint(n, errors.Is(err, strconv.ErrSyntax)))
	}
	{
		re := regexp.MustCompile(`a|ab`)
		re.Longest()
		add("regexp_longest", re.FindString("ab"))
	}
	{
		var m sync.Map
		m.Store("a", 1)
		m.Swap("a", 2)
		v, _ := m.Load("a")
		add("syncmap_swap", fmt.Sprint(v))
	}
	{
		var b strings.Builder
		template.Must(template.New("").Parse(`{{.L}} {{.F}} {{.N}} {{.M.x}} {{printf "%d" .L}} {{if .P}}p{{end}} {{range $k, $v := .M}}{{$k}}{{end}} {{.D}}`)).Execute(&b,
			struct {
				L level
				F float32
				N *int
				M map[string]any
				P *int
				D time.Duration
			}{1, 0.1, nil, map[string]any{"b": 1, "a": 2}, new(int), time.Minute})
		add("template", b.String())
	}
	add("reflect", reflect.TypeFor[[]level]().String()+reflect.TypeFor[level]().PkgPath()+reflect.TypeFor[map[string]any]().String()+reflect.TypeFor[byte]().Name())
	{
		dst := map[string]int{"a": 1}
		c := maps.Clone(map[string]int(nil))
		maps.Copy(dst, c)
		add("maps", js(c)+js(dst))
	}
	s.Run(context.Background(), &mcp.StdioTransport{})
}
