//go:build integration

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// inNeovim types a fault, waits for its finding, applies the fix and asks for a hover, with no save.
const inNeovim = `
local function await(what, condition) assert(vim.wait(120000, condition, 10), "no " .. what) end
vim.cmd.edit("tools/query.go")
await("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.fn.search("the most")
vim.cmd("normal! idescription=")
await("finding", function() return #vim.diagnostic.get(0) == 1 end)
local finding = vim.diagnostic.get(0)[1]
io.write("found at ", vim.fn.getline(finding.lnum + 1):sub(finding.col + 1, finding.end_col), ": ", finding.message, "\n")
await("fix", function()
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
  return vim.wait(1000, function() return not vim.fn.getline("."):find("description=") end, 10)
end)
await("clean file", function() return #vim.diagnostic.get(0) == 0 end)
io.write("fixed: ", vim.fn.getline("."), "\n")
vim.fn.search("Limit", "b")
local shown = ""
await("hover", function() -- the fault's finding goes before the whole check has brought the schema back
  vim.lsp.buf.hover({ focus = false })
  vim.wait(300)
  local popup = vim.api.nvim_list_wins()[2]
  shown = popup and table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, false), " ") or ""
  return shown:find("properties") ~= nil
end)
io.write(shown)
`

// TestNeovim drives the real editor, with the set-up that the manual gives.
func TestNeovim(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("nvim"); err != nil {
		t.Fatal("this test needs Neovim 0.11 or later on the path")
	}
	home, dir := t.TempDir(), editorModule(t)
	write(t, filepath.Join(home, "drive.lua"), inNeovim)
	p := process{dir: dir, env: []string{"PATH=" + filepath.Dir(toolvet) + string(os.PathListSeparator) + os.Getenv("PATH"), "XDG_STATE_HOME=" + home}}
	out := p.run(t, "nvim", "--headless", "-n", "-i", "NONE", "-u", abs(t, "examples/editors/toolvet.lua"), "-l", filepath.Join(home, "drive.lua"))
	for _, want := range []string{`found at Limit: tool "search": field Query.Limit has a jsonschema tag that starts with "description="`, `jsonschema:"the most books"`, "tool **search**", `"required"`} {
		if !strings.Contains(out, want) {
			t.Errorf("Neovim did not show %s:\n%s", want, out)
		}
	}
	if strings.Contains(read(t, filepath.Join(dir, "tools/query.go")), "description=") {
		t.Error("the fault was saved")
	}
}
