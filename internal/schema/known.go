package schema

import (
	"go/types"
	"regexp"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// forms holds a type's schema by [Direction].
type forms [2]string

func both(schema string) forms { return forms{schema, schema} }

func nullOr(schema string) string { return `{"anyOf":[` + schema + `,{"type":"null"}]}` }

const (
	anyValue      = `{}`
	anyString     = `{"type":"string"}`
	anyObject     = `{"type":"object","additionalProperties":{}}`
	dateTime      = `{"type":"string","format":"date-time"}`
	date          = `{"type":"string","format":"date"}`
	clock         = `([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,9})?`
	localDateTime = `{"type":"string","examples":["2006-01-02T15:04:05"],"pattern":"^[0-9]{4}-[0-9]{2}-[0-9]{2}T` + clock + `$"}`
	uuidString    = `{"type":"string","format":"uuid"}`
	decimalString = `{"type":"string","pattern":"^-?[0-9]+(\\.[0-9]+)?$"}`
	ipAddress     = `{"anyOf":[{"type":"string","format":"ipv4"},{"type":"string","format":"ipv6"}]}`
	levelString   = `{"type":"string","pattern":"^(DEBUG|INFO|WARN|ERROR)([+-][0-9]{1,18})?$"}`
	octet         = `(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])`
)

// known lists types by what their marshalers read and write. A path has no major version.
//
// Types that encoding/json treats by kind do not belong here: url.URL and
// protobuf's Timestamp really are written as structs.
var known = map[string]forms{
	"time.Time":                      both(dateTime),
	"encoding/json.RawMessage":       both(anyValue),
	"encoding/json/jsontext.Value":   both(anyValue),
	"math/big.Int":                   both(`{"type":"integer"}`),
	"math/big.Float":                 {decimalString, anyString},
	"math/big.Rat":                   {`{"type":"string","pattern":"^-?(0|[1-9][0-9]*)(\\.[0-9]+|/[1-9][0-9]*)?$"}`, anyString},
	"net.IP":                         {ipAddress, anyString},
	"net/netip.Addr":                 {ipAddress, anyString},
	"net/netip.AddrPort":             {`{"type":"string","examples":["192.0.2.1:80","[2001:db8::1]:80"],"pattern":"^((` + octet + `\\.){3}` + octet + `|\\[.*:.*\\]):[0-9]{1,5}$"}`, anyString},
	"net/netip.Prefix":               {`{"type":"string","examples":["192.0.2.0/24","2001:db8::/32"],"pattern":"^((` + octet + `\\.){3}` + octet + `|.*:.*)/[0-9]{1,3}$"}`, anyString},
	"log/slog.Level":                 {levelString, anyString},
	"log/slog.LevelVar":              {levelString, anyString},
	"regexp.Regexp":                  both(`{"type":"string","format":"regex"}`),
	"uuid.UUID":                      both(uuidString),
	"github.com/google/uuid.UUID":    both(uuidString),
	"github.com/gofrs/uuid.UUID":     both(uuidString),
	"github.com/satori/go.uuid.UUID": both(uuidString),

	"github.com/google/uuid.NullUUID":           both(nullOr(uuidString)),
	"github.com/gofrs/uuid.NullUUID":            both(nullOr(uuidString)),
	"github.com/shopspring/decimal.Decimal":     both(decimalString),
	"github.com/shopspring/decimal.NullDecimal": both(nullOr(decimalString)),
	"github.com/cockroachdb/apd.Decimal":        {decimalString, anyString},

	"cloud.google.com/go/civil.Date":             {date, anyString},
	"cloud.google.com/go/civil.Time":             both(`{"type":"string","examples":["15:04:05"],"pattern":"^` + clock + `$"}`),
	"cloud.google.com/go/civil.DateTime":         {localDateTime, anyString},
	"github.com/golang-sql/civil.Date":           {date, anyString},
	"github.com/golang-sql/civil.Time":           both(`{"type":"string","examples":["15:04:05"],"pattern":"^` + clock + `$"}`),
	"github.com/golang-sql/civil.DateTime":       {localDateTime, anyString},
	"github.com/oapi-codegen/runtime/types.Date": both(date),

	"github.com/google/go-github/github.Timestamp": both(dateTime),

	"google.golang.org/protobuf/types/known/structpb.Struct":    both(anyObject),
	"google.golang.org/protobuf/types/known/structpb.ListValue": both(`{"type":"array","items":{}}`),
	"google.golang.org/protobuf/types/known/structpb.Value":     both(anyValue),

	"k8s.io/apimachinery/pkg/apis/meta.Time":       {dateTime, nullOr(dateTime)},
	"k8s.io/apimachinery/pkg/apis/meta.MicroTime":  {`{"type":"string","format":"date-time","pattern":"\\.[0-9]{6}(Z|[+-][0-9:]{5})$"}`, nullOr(dateTime)},
	"k8s.io/apimachinery/pkg/apis/meta.Duration":   {`{"type":"string","pattern":"^-?([0-9]{1,6}(\\.[0-9]+)?(ns|us|µs|ms|s|m|h)){1,3}$"}`, anyString},
	"k8s.io/apimachinery/pkg/apis/meta.FieldsV1":   both(anyValue),
	"k8s.io/apimachinery/pkg/runtime.RawExtension": both(anyValue),
	"k8s.io/apimachinery/pkg/api/resource.Quantity": {
		`{"anyOf":[{"type":"string","pattern":"^[+-]?[0-9]+(\\.[0-9]+)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"},{"type":"number"}]}`,
		anyString,
	},
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": both(`{"anyOf":[{"type":"integer","minimum":-2147483648,"maximum":2147483647},{"type":"string"}]}`),
}

var majorVersion = regexp.MustCompile(`/v[0-9]+\b`)

func lookupKnown(t types.Type) (forms, bool) {
	name := typeref.Name(t)
	if name == "" {
		return forms{}, false
	}
	f, ok := known[majorVersion.ReplaceAllString(name, "")]
	return f, ok
}
