-- Sets Neovim up as editors/README.md says, and expects a diagnostic under the misspelt name.
-- Usage, from the repository's root: nvim --headless --clean -l editors/test/neovim.lua

local readme = table.concat(vim.fn.readfile("editors/README.md"), "\n")
assert(load(readme:match("```lua\n(.-)```")))()

local step = "      - 验证😀页面包含 ${usr}"
local suite = vim.fn.tempname() .. ".yaml"
vim.fn.writefile({ "variables: { user: ann }", "cases:", "  - name: 登录", "    steps:", step }, suite)
vim.cmd.edit(suite)

local function first_error()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
end
assert(vim.wait(30000, function() return first_error() ~= nil end), "no diagnostic arrived")

local found = first_error()
local underlined = step:sub(found.col + 1, found.end_col)
assert(found.lnum == 4 and underlined == "usr", "the diagnostic is elsewhere: " .. vim.inspect(found))
print(("%s, in %s: %s\n"):format(underlined, vim.lsp.get_clients()[1].offset_encoding, found.message))
