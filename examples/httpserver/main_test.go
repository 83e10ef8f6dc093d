package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestAuthorization(t *testing.T) {
	t.Setenv("SUPPORT_TOKEN", "support")
	t.Setenv("GUEST_TOKEN", "guest")
	handler, err := newHandler()
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	for token, tools := range map[bearer]int{"support": 3, "guest": 2, "stranger": 0} {
		transport := &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: token}}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		if (err == nil) != (tools > 0) {
			t.Fatalf("%s connects with the error %v", token, err)
		} else if err != nil {
			continue
		}
		list, err := session.ListTools(t.Context(), nil)
		if err != nil || len(list.Tools) != tools {
			t.Errorf("%s lists %v, %v", token, list, err)
		}
		_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_user", Arguments: map[string]string{"id": "u1"}})
		if (err == nil) != (token == "support") {
			t.Errorf("%s calls get_user with the error %v", token, err)
		}
		_ = session.Close()
	}
}
