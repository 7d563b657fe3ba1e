-- The server's defaults. `vim.lsp.config("irls", {...})` overrides them.

---@type table<string, fun(client: vim.lsp.Client, params: table, buffer: integer)>
local handlers = {
  ["irls.peekPlaces"] = function(client, params)
    require("irls.lenses").list_places(client, params)
  end,
  ["irls.showSlice"] = function(client, params, buffer)
    require("irls.slice").show(client, buffer, "irls/slice", params)
  end,
  ["irls.showAliases"] = function(client, params, buffer)
    require("irls.aliases").show(client, buffer, params)
  end,
  ["irls.showMemory"] = function(client, params, buffer)
    require("irls.memory").show(client, buffer, params)
  end,
  ["irls.showReproducer"] = function(client, params, buffer)
    require("irls.windows").show_reproducer(client, buffer, params)
  end,
  ["irls.showHistory"] = function(client, params, buffer)
    require("irls.history").show(client, buffer, params)
  end,
  ["irls.showDumpDiff"] = function(client, params, buffer)
    require("irls.windows").show_difference(client, buffer, params)
  end,
}

local commands = {}
for name, handler in pairs(handlers) do
  commands[name] = function(command, context)
    handler(vim.lsp.get_client_by_id(context.client_id), command.arguments[1], context.bufnr)
  end
end

---@type vim.lsp.Config
return {
  cmd = { "irls", "serve" },
  filetypes = { "mlir", "llvm" },
  root_markers = { "irls.toml", ".git" },
  commands = commands,
  capabilities = {
    -- Neovim takes no settings from a project's files, unless the user trusts them ('exrc').
    experimental = { irls = { commands = vim.tbl_keys(commands), guardsVerifier = true } },
    workspace = { codeLens = { refreshSupport = true } },
  },
  handlers = {
    ["workspace/codeLens/refresh"] = function(...)
      return require("irls.lenses").on_refresh(...)
    end,
  },
}
