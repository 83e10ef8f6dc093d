// This program has each provider's SDK send its tools to a mock on loopback, and prints what arrived.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	mcpgolang "github.com/metoro-io/mcp-golang"
	"github.com/metoro-io/mcp-golang/transport/stdio"
	ollama "github.com/ollama/ollama/api"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	goopenai "github.com/sashabaranov/go-openai"
	"github.com/sashabaranov/go-openai/jsonschema"
	"github.com/tmc/langchaingo/llms"
	langchain "github.com/tmc/langchaingo/llms/openai"
	"google.golang.org/adk/v2/agent"
	"google.golang.org/adk/v2/tool"
	"google.golang.org/adk/v2/tool/functiontool"
	"google.golang.org/genai"
	"google.golang.org/genai/interactions/models/interactions"
	"google.golang.org/genai/interactions/models/operations"
)

type served struct {
	Name, Description         string
	InputSchema, OutputSchema any
	Strict, DeferLoading      bool
}

var all []served

// collect finds each object with a name in a request.
func collect(data []byte) {
	var visit func(v any)
	visit = func(v any) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				visit(item)
			}
		case map[string]any:
			name, ok := v["name"].(string)
			if !ok || v["type"] == "namespace" {
				for _, member := range v {
					visit(member)
				}
				return
			}
			s := served{Name: name, OutputSchema: v["responseJsonSchema"], Strict: v["strict"] == true, DeferLoading: v["defer_loading"] == true}
			if v["output_schema"] != nil {
				s.OutputSchema = v["output_schema"]
			}
			s.Description, _ = v["description"].(string)
			for _, key := range []string{"parameters", "input_schema", "inputSchema", "parametersJsonSchema"} {
				if schema, ok := v[key].(map[string]any); ok && schema["json"] != nil {
					s.InputSchema = schema["json"]
				} else if ok {
					s.InputSchema = schema
				}
			}
			all = append(all, s)
		}
	}
	// The document has genai's types in JSON Schema's spelling.
	var body any
	_ = json.Unmarshal([]byte(strings.NewReplacer(`"OBJECT"`, `"object"`, `"STRING"`, `"string"`).Replace(string(data))), &body)
	visit(body)
}

type query struct {
	City string `json:"city" jsonschema:"required,description=where"`
	Days int    `json:"days,omitempty"`
}

type plainQuery struct {
	City string   `json:"city" description:"where"`
	Tags []string `json:"tags,omitempty"`
}

func city() map[string]any {
	return map[string]any{"type": "object", "properties": map[string]any{"city": map[string]string{"type": "string"}}, "required": []string{"city"}}
}

func main() {
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		collect(data)
		http.Error(w, "{}", http.StatusBadRequest)
	}))
	defer mock.Close()
	for _, send := range []func(context.Context, string){toOpenAI, toGoOpenAI, toAnthropic, toGemini, toBedrock, toOllama, toLangChain, withOwnTypes, withMaps} {
		send(context.Background(), mock.URL)
	}
	listMCPGolang()
	declareADK()
	_ = json.NewEncoder(os.Stdout).Encode(all)
}

func toOpenAI(ctx context.Context, base string) {
	client := openai.NewClient(option.WithBaseURL(base), option.WithAPIKey("none"))
	_, _ = client.Chat.Completions.New(ctx, openai.ChatCompletionNewParams{Tools: []openai.ChatCompletionToolUnionParam{
		openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "chat", Description: openai.String("For chat."), Parameters: city()}),
	}})
	made := responses.ToolParamOfFunction("made", city(), true)
	made.OfFunction.Description = openai.String("Set afterwards.")
	_, _ = client.Responses.New(ctx, responses.ResponseNewParams{Tools: []responses.ToolUnionParam{
		made, {OfFunction: &responses.FunctionToolParam{Name: "responses", Parameters: city(), OutputSchema: city(), DeferLoading: openai.Bool(true)}},
		responses.ToolParamOfNamespace("For sales.", "crm", []responses.NamespaceToolToolUnionParam{
			{OfFunction: &responses.NamespaceToolToolFunctionParam{Name: "namespaced", Parameters: city(), Strict: openai.Bool(true)}},
		}),
	}})
}

func toGoOpenAI(ctx context.Context, base string) {
	config := goopenai.DefaultConfig("none")
	config.BaseURL = base
	written := jsonschema.Definition{Type: jsonschema.Object, Properties: map[string]jsonschema.Definition{"unit": {Type: jsonschema.String, Enum: []string{"c", "f"}}}}
	generated, _ := jsonschema.GenerateSchemaForType(plainQuery{})
	_, _ = goopenai.NewClientWithConfig(config).CreateChatCompletion(ctx, goopenai.ChatCompletionRequest{Tools: []goopenai.Tool{
		{Function: &goopenai.FunctionDefinition{Name: "written", Strict: true, Description: "By hand.", Parameters: written}},
		{Function: &goopenai.FunctionDefinition{Name: "generated", Parameters: generated}},
	}})
}

func toAnthropic(ctx context.Context, base string) {
	client := anthropic.NewClient(anthropicoption.WithBaseURL(base), anthropicoption.WithAPIKey("none"))
	input := anthropic.ToolInputSchemaParam{Properties: city()["properties"], Required: []string{"city"}}
	_, _ = client.Messages.New(ctx, anthropic.MessageNewParams{MaxTokens: 1, Tools: []anthropic.ToolUnionParam{
		{OfTool: &anthropic.ToolParam{Name: "param", Strict: anthropic.Bool(true), Description: anthropic.String("A literal."), InputSchema: input}},
		anthropic.ToolUnionParamOfTool(input, "union"),
	}})
}

func toGemini(ctx context.Context, base string) {
	client, _ := genai.NewClient(ctx, &genai.ClientConfig{APIKey: "none", Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: base}})
	_, _ = client.Models.GenerateContent(ctx, "m", genai.Text("x"), &genai.GenerateContentConfig{Tools: []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{
		{Name: "open_api", Description: "In capitals.", Parameters: &genai.Schema{Type: genai.TypeObject, Properties: map[string]*genai.Schema{"city": {Type: genai.TypeString}}}},
		{Name: "json_schema", ParametersJsonSchema: city()},
	}}}})
	function := interactions.Function{Name: genai.Ptr("interaction"), Description: genai.Ptr("In a union."), Parameters: city()}
	body := operations.NewCreateInteractionRequestBody(interactions.CreateModelInteraction{
		Model: "m", Input: genai.Ptr(interactions.NewInteractionsInput("x")), Tools: []interactions.Tool{interactions.NewTool(function)},
	})
	_, _ = client.Interactions.Create(ctx, operations.CreateInteractionRequest{Body: body})
}

func toBedrock(ctx context.Context, base string) {
	credentials := aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "none", SecretAccessKey: "none"}, nil
	})
	client := bedrockruntime.New(bedrockruntime.Options{BaseEndpoint: aws.String(base), Region: "none", Credentials: credentials})
	_, _ = client.Converse(ctx, &bedrockruntime.ConverseInput{ModelId: aws.String("m"), ToolConfig: &types.ToolConfiguration{Tools: []types.Tool{
		&types.ToolMemberToolSpec{Value: types.ToolSpecification{
			Name: aws.String("converse"), Strict: aws.Bool(true), Description: aws.String("A document."), InputSchema: &types.ToolInputSchemaMemberJson{Value: document.NewLazyDocument(city())},
		}},
	}}})
}

func toOllama(ctx context.Context, base string) {
	address, _ := url.Parse(base)
	properties := ollama.NewToolPropertiesMap()
	properties.Set("city", ollama.ToolProperty{Type: ollama.PropertyType{"string"}, Description: "where"})
	function := ollama.ToolFunction{Name: "local", Description: "On this machine.", Parameters: ollama.ToolFunctionParameters{Type: "object", Properties: properties}}
	_ = ollama.NewClient(address, http.DefaultClient).Chat(ctx, &ollama.ChatRequest{Tools: ollama.Tools{{Function: function}}}, nil)
}

func toLangChain(ctx context.Context, base string) {
	model, _ := langchain.New(langchain.WithBaseURL(base), langchain.WithToken("none"))
	_, _ = model.GenerateContent(ctx, nil, llms.WithTools([]llms.Tool{{Type: "function", Function: &llms.FunctionDefinition{Name: "chained", Description: "Any model.", Parameters: city()}}}))
}

func listMCPGolang() {
	requests, toServer := io.Pipe()
	fromServer, answers := io.Pipe()
	server := mcpgolang.NewServer(stdio.NewStdioServerTransportWithIO(requests, answers))
	_ = server.RegisterTool("reflected", "From a handler.", func(query) (*mcpgolang.ToolResponse, error) { return nil, nil })
	_ = server.Serve()
	fmt.Fprintln(toServer, `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{}}`)
	line, _ := bufio.NewReader(fromServer).ReadBytes('\n')
	collect(line)
}

func declareADK() {
	plain, _ := functiontool.New(functiontool.Config{Name: "declared", Description: "For an agent."}, answer[plainQuery])
	slow, _ := functiontool.New(functiontool.Config{Name: "slow", Description: "Takes time.", IsLongRunning: true}, answer[*plainQuery])
	stream, _ := functiontool.NewStreaming(functiontool.Config{Name: "streaming", IsLongRunning: true}, func(agent.Context, plainQuery) iter.Seq2[string, error] { return nil })
	for _, t := range []tool.Tool{plain, slow, stream} {
		data, _ := json.Marshal(t.(interface {
			Declaration() *genai.FunctionDeclaration
		}).Declaration())
		collect(data)
	}
}

func answer[In any](agent.Context, In) (plainQuery, error) { return plainQuery{}, nil }
