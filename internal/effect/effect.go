// Package effect lists the functions of the standard library that act on the world.
package effect

// A Kind is a way of acting on the world.
type Kind string

// The kinds of effect, as list -effects words them.
const (
	Command    Kind = "runs commands"
	WritesFile Kind = "writes files"
	ReadsFile  Kind = "reads files"
	Network    Kind = "uses the network"
	Database   Kind = "uses a database"
)

// Kinds has them in the order in which they are listed.
var Kinds = []Kind{Command, WritesFile, ReadsFile, Network, Database}

// A Function is what one function does.
type Function struct {
	Kind Kind
	// Operand is the index, with any receiver first, of the argument that holds the command, path, URL or query.
	// It is [None] if there is none, or if the function confines it.
	Operand int
}

// None is the operand of a function that has none.
const None = -1

// Of returns what the function of the given ID does, and whether it acts on the world.
func Of(id string) (Function, bool) {
	f, acts := functions[id]
	return f, acts
}

var functions = make(map[string]Function)

func init() {
	add := func(kind Kind, operand int, prefix string, names ...string) {
		for _, name := range names {
			functions[prefix+name] = Function{kind, operand}
		}
	}
	add(Command, 0, "", "os/exec.Command", "os.StartProcess", "syscall.Exec")
	add(Command, 1, "", "os/exec.CommandContext")

	add(ReadsFile, 0, "os.", "Open", "ReadFile", "ReadDir", "Readlink")
	add(ReadsFile, 0, "io/ioutil.", "ReadFile", "ReadDir")
	add(ReadsFile, 0, "path/filepath.", "Walk", "WalkDir", "Glob")
	add(ReadsFile, None, "os.Root.", "Open", "ReadFile")
	add(WritesFile, 0, "os.", "Remove", "RemoveAll", "WriteFile", "Create", "OpenFile", "Rename", "Truncate", "Mkdir", "MkdirAll", "Chmod", "Chown")
	add(WritesFile, 0, "io/ioutil.", "WriteFile")
	add(WritesFile, 1, "os.", "Symlink", "Link")
	add(WritesFile, None, "os.", "CreateTemp", "MkdirTemp")
	add(WritesFile, None, "os.Root.", "Remove", "RemoveAll", "WriteFile", "Create", "OpenFile", "Rename", "Mkdir", "MkdirAll")

	add(Network, 0, "net/http.", "Get", "Head", "Post", "PostForm")
	add(Network, 1, "net/http.", "Client.Get", "Client.Head", "Client.Post", "Client.PostForm", "NewRequest")
	add(Network, 2, "net/http.", "NewRequestWithContext")
	add(Network, None, "net/http.", "Client.Do")
	add(Network, 1, "net.", "Dial", "DialTimeout")
	add(Network, 3, "net.", "Dialer.DialContext")

	for _, handle := range []string{"DB", "Tx", "Conn"} {
		add(Database, 1, "database/sql."+handle+".", "Exec", "Query", "QueryRow", "Prepare")
		add(Database, 2, "database/sql."+handle+".", "ExecContext", "QueryContext", "QueryRowContext", "PrepareContext")
	}
	add(Database, None, "database/sql.Stmt.", "Exec", "Query", "QueryRow", "ExecContext", "QueryContext", "QueryRowContext")
}
