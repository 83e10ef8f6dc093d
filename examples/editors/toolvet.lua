-- Shows toolvet's findings in Neovim 0.10 or later, each time that a Go file is saved.
local namespace = vim.api.nvim_create_namespace("toolvet")
local severities = { error = "ERROR", warning = "WARN", note = "HINT" }

local function show(root, output)
  local by_buffer = {}
  for _, finding in ipairs(vim.json.decode(output)) do
    local buffer = vim.fn.bufadd(vim.fs.joinpath(root, finding.file))
    by_buffer[buffer] = by_buffer[buffer] or {}
    table.insert(by_buffer[buffer], {
      lnum = finding.line - 1,
      col = finding.column - 1,
      message = finding.message,
      severity = vim.diagnostic.severity[severities[finding.level]],
      source = "toolvet",
      code = finding.check,
    })
  end
  vim.diagnostic.reset(namespace)
  for buffer, diagnostics in pairs(by_buffer) do
    vim.diagnostic.set(namespace, buffer, diagnostics)
  end
end

vim.api.nvim_create_autocmd("BufWritePost", {
  pattern = "*.go",
  callback = function(event)
    local root = vim.fs.root(event.buf, "go.mod")
    if not root then
      return
    end
    vim.system({ "toolvet", "-json", "./..." }, { cwd = root }, vim.schedule_wrap(function(run)
      -- Status 2 means that the code does not compile, which the language server shows.
      if run.code < 2 then
        show(root, run.stdout)
      end
    end))
  end,
})
