// This program decodes inputs into types from real libraries, and prints real values of them.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"reflect"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/shopspring/decimal"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

//toolvet:tool
func Pod(in core.Pod) core.Pod { return in }

//toolvet:tool
func Repository(in github.Repository) github.Repository { return in }

//toolvet:tool
func Issue(in github.Issue) github.Issue { return in }

//toolvet:tool
func Initialize(in mcp.InitializeParams) mcp.InitializeParams { return in }

//toolvet:tool
func Complete(in mcp.CompleteParamsArgument) mcp.CompleteParamsArgument { return in }

//toolvet:tool
func ListTools(in mcp.ListToolsParams) mcp.ListToolsParams { return in }

type Mixed struct {
	ID      uuid.UUID
	MaybeID uuid.NullUUID
	Price   decimal.Decimal
	Refund  decimal.NullDecimal
	Struct  *structpb.Struct
	List    *structpb.ListValue
	Value   *structpb.Value
	Stamp   *timestamppb.Timestamp
	Micro   meta.MicroTime
	Wait    meta.Duration
}

//toolvet:tool
func Scalars(in Mixed) Mixed { return in }

func samples() map[string]any {
	now := time.Date(2030, 1, 2, 3, 4, 5, 6000, time.UTC)
	object, _ := structpb.NewStruct(map[string]any{"a": []any{1.5}})
	user := &github.User{Login: new("octocat"), CreatedAt: &github.Timestamp{Time: now}}
	return map[string]any{
		"Pod": core.Pod{
			TypeMeta:   meta.TypeMeta{Kind: "Pod", APIVersion: "v1"},
			ObjectMeta: meta.ObjectMeta{Name: "web", CreationTimestamp: meta.NewTime(now), Labels: map[string]string{"app": "web"}},
			Spec: core.PodSpec{Containers: []core.Container{{
				Name:          "web",
				Resources:     core.ResourceRequirements{Limits: core.ResourceList{core.ResourceMemory: resource.MustParse("1Gi")}},
				LivenessProbe: &core.Probe{ProbeHandler: core.ProbeHandler{HTTPGet: &core.HTTPGetAction{Port: intstr.FromString("http")}}},
			}}},
			Status: core.PodStatus{Phase: core.PodRunning, Conditions: []core.PodCondition{{Type: core.PodReady}}},
		},
		"Repository": github.Repository{ID: new(int64(1)), Owner: user, Parent: &github.Repository{Topics: []string{"go"}}},
		"Issue":      github.Issue{Number: new(7), User: user, Labels: []*github.Label{nil, {}}, ClosedAt: &github.Timestamp{}},
		"Initialize": mcp.InitializeParams{ClientInfo: &mcp.Implementation{Name: "client"}, Capabilities: &mcp.ClientCapabilities{}},
		"Complete":   mcp.CompleteParamsArgument{Name: "a"},
		"ListTools":  mcp.ListToolsParams{Meta: mcp.Meta{"a": 1}, Cursor: "next"},
		"Scalars": Mixed{
			ID: uuid.New(), MaybeID: uuid.NullUUID{Valid: true}, Price: decimal.New(-125, -2), Struct: object, List: &structpb.ListValue{},
			Value: structpb.NewBoolValue(true), Stamp: timestamppb.New(now), Micro: meta.NewMicroTime(now), Wait: meta.Duration{Duration: time.Hour},
		},
	}
}

func main() {
	var inputs map[string][]json.RawMessage
	if err := json.NewDecoder(os.Stdin).Decode(&inputs); err != nil {
		log.Fatal(err)
	}
	outputs := make(map[string][]any)
	for name, sample := range samples() {
		t := reflect.TypeOf(sample)
		outputs[name] = []any{reflect.Zero(t).Interface(), sample}
		for _, input := range inputs[name] {
			dec, value := json.NewDecoder(bytes.NewReader(input)), reflect.New(t)
			dec.DisallowUnknownFields()
			if err := dec.Decode(value.Interface()); err != nil {
				log.Fatalf("%s: %v: %s", name, err, input)
			}
			outputs[name] = append(outputs[name], value.Elem().Interface())
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(outputs); err != nil {
		log.Fatal(err)
	}
}
