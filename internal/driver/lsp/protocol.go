package lsp

import "reflect"

// This file has the parts of the protocol's messages that the server uses.

type position struct {
	Line int `json:"line"`
	// Character counts UTF-16 code units.
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type folder struct {
	URI string `json:"uri"`
}

// params has the keys of every request and notification that is handled. Each uses a few.
type params struct {
	RootURI          string   `json:"rootUri"`
	WorkspaceFolders []folder `json:"workspaceFolders"`
	Capabilities     struct {
		Workspace struct {
			DidChangeWatchedFiles struct {
				DynamicRegistration bool `json:"dynamicRegistration"`
			} `json:"didChangeWatchedFiles"`
		} `json:"workspace"`
	} `json:"capabilities"`

	TextDocument struct {
		URI  string `json:"uri"`
		Text string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Range *span  `json:"range"`
		Text  string `json:"text"`
	} `json:"contentChanges"`

	Position position `json:"position"`
	Range    span     `json:"range"`
	Query    string   `json:"query"`
	Context  struct {
		// Only lists the kinds of code action that the editor wants. If it is empty, any will do.
		Only []string `json:"only"`
	} `json:"context"`
}

type diagnostic struct {
	Range    span   `json:"range"`
	Severity int    `json:"severity"`
	Code     string `json:"code"`
	Source   string `json:"source"`
	Message  string `json:"message"`
	// Related has the call that shows the fault, and the way to it.
	Related []relatedInformation `json:"relatedInformation,omitempty"`
}

func (d diagnostic) equals(other diagnostic) bool { return reflect.DeepEqual(d, other) }

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publication struct {
	URI         string       `json:"uri"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

// The severities of a diagnostic, which are also the types of a message.
const (
	severityError = iota + 1
	severityWarning
	severityInformation
)

type message struct {
	Type    int    `json:"type"`
	Message string `json:"message"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

// quickFix is the one kind of code action that the server has.
const quickFix = "quickfix"

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	IsPreferred bool          `json:"isPreferred,omitempty"`
	Diagnostics []diagnostic  `json:"diagnostics"`
	Edit        workspaceEdit `json:"edit"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type hover struct {
	Contents markup `json:"contents"`
}

type completionItem struct {
	Label         string   `json:"label"`
	Kind          int      `json:"kind"`
	Documentation string   `json:"documentation,omitempty"`
	TextEdit      textEdit `json:"textEdit"`
}

const (
	keywordCompletion = 14
	functionSymbol    = 12
)

type symbol struct {
	Name          string   `json:"name"`
	Kind          int      `json:"kind"`
	Location      location `json:"location"`
	ContainerName string   `json:"containerName"`
}

// capabilities asks for each change as a range, and offers the requests that [server.answer] takes.
const capabilities = `{
	"positionEncoding": "utf-16",
	"textDocumentSync": {"openClose": true, "change": 2, "save": true},
	"codeActionProvider": {"codeActionKinds": ["quickfix"]},
	"completionProvider": {"triggerCharacters": [":"]},
	"hoverProvider": true,
	"workspaceSymbolProvider": true
}`

// watchRequest asks the editor to tell of changes that other programs make.
const watchRequest = `{"registrations": [{"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": [
	{"globPattern": "**/*.{go,mod,sum,work,baseline}"}, {"globPattern": "**/.toolvet.yaml"}
]}}]}`
