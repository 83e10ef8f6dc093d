-- For Neovim 0.11 or later. Copy this file into ~/.config/nvim/plugin/.
vim.lsp.config("toolvet", {
  cmd = { "toolvet", "lsp" },
  filetypes = { "go" },
  root_markers = { "go.mod" },
})
vim.lsp.enable("toolvet")
