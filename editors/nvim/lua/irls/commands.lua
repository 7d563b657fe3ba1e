-- The subcommands of :Irls, and their completion.

local aliases = require("irls.aliases")
local lenses = require("irls.lenses")
local server = require("irls.server")
local slice = require("irls.slice")
local trace = require("irls.trace")
local windows = require("irls.windows")

local M = {}

---Makes a subcommand that needs the server, and gives it the cursor as LSP parameters.
---@param run fun(client: vim.lsp.Client, buffer: integer, params: table, word: string?)
local function at_cursor(run)
  return function(word)
    local client = server.client()
    if client then
      local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
      run(client, vim.api.nvim_get_current_buf(), params, word)
    end
  end
end

local function slicing(direction)
  return {
    words = { "calls" },
    run = at_cursor(function(client, buffer, params, word)
      params.direction, params.calls = direction, word == "calls"
      slice.show(client, buffer, "irls/slice", params)
    end),
  }
end

---@type table<string, { run: fun(word: string?), words: string[]? }>
local subcommands = {
  backward = slicing("backward"),
  forward = slicing("forward"),
  provenance = {
    run = at_cursor(function(client, buffer, params)
      slice.show(client, buffer, "irls/provenance", params)
    end),
  },
  aliases = { run = at_cursor(aliases.show) },
  clear = {
    run = function()
      local owner = vim.fn.getloclist(0, { filewinid = 0 }).filewinid or 0
      trace.close(vim.api.nvim_win_get_buf(owner))
    end,
  },
  reproducer = {
    words = { "calls" },
    run = at_cursor(function(client, buffer, params, word)
      params.calls = word == "calls"
      windows.show_reproducer(client, buffer, params)
    end),
  },
  diff = { run = at_cursor(windows.show_difference) },
  fix = {
    run = at_cursor(function(client, buffer, params)
      local arguments = { { textDocument = params.textDocument } }
      client:exec_cmd({ command = "irls.fixAll", arguments = arguments }, { bufnr = buffer })
    end),
  },
  lens = {
    run = at_cursor(function()
      vim.lsp.codelens.run()
    end),
  },
  lenses = {
    words = { "all", "default", "none" },
    run = at_cursor(function(client, _, _, word)
      lenses.show(client, word or "default")
    end),
  },
  restart = { run = server.restart },
  log = {
    run = function()
      vim.cmd.split(vim.fn.fnameescape(vim.lsp.log.get_filename()))
    end,
  },
}

local names = vim.tbl_keys(subcommands)
table.sort(names)

---@param words string[]
function M.run(words)
  local name, word = words[1], words[2]
  local subcommand = subcommands[name]
  if not subcommand then
    return server.warn(("no subcommand `%s`. There are: %s"):format(name, table.concat(names, ", ")))
  end
  local allowed = subcommand.words or {}
  if #words > 2 or (word and not vim.list_contains(allowed, word)) then
    local choices = #allowed > 0 and (" [%s]"):format(table.concat(allowed, "|")) or ""
    return server.warn(("usage: :Irls %s%s"):format(name, choices))
  end
  subcommand.run(word)
end

---@param line string the command line, up to the cursor
function M.complete(lead, line)
  local before = vim.split(line:sub(1, #line - #lead):match("Ir%a*(.*)"), "%s+", { trimempty = true })
  local choices = #before == 0 and names or #before == 1 and vim.tbl_get(subcommands, before[1], "words")
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices or {})
end

return M
