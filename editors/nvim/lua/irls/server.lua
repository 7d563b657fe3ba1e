-- Finds, asks and restarts the language server.

local M = {}

local SUBJECTS = {
  ["irls/provenance"] = "pointer or buffer",
  ["irls/aliases"] = "access, pointer or buffer",
}

function M.warn(message)
  vim.notify("irls: " .. message, vim.log.levels.WARN)
end

---@return string? advice if the configured program cannot be run
function M.missing_program()
  local command = vim.lsp.config.irls.cmd
  if type(command) == "table" and vim.fn.executable(command[1]) == 0 then
    local advice = "cannot run `%s`. Run `pipx install .` in a clone of irls, or see :help irls-setup"
    return advice:format(command[1])
  end
end

---@return vim.lsp.Client? client that of the current buffer; the user is told if there is none
function M.client()
  local client = vim.lsp.get_clients({ name = "irls", bufnr = 0 })[1]
  if not client then
    M.warn(M.missing_program() or "the server is not attached to this buffer")
  end
  return client
end

---Calls `on_result` only with an answer. The user is told why if there is none.
function M.request(client, buffer, method, params, on_result)
  client:request(method, params, function(failure, result)
    if result then
      on_result(result)
    else
      local subject = SUBJECTS[method] or "value or operation"
      M.warn(failure and failure.message or ("there is no %s here"):format(subject))
    end
  end, buffer)
end

function M.restart()
  local problem = M.missing_program()
  if problem then
    return M.warn(problem)
  end
  local clients = vim.lsp.get_clients({ name = "irls" })
  for _, client in ipairs(clients) do
    client:stop(true)
  end
  vim.wait(2000, function()
    return not vim.iter(clients):any(function(client)
      return vim.lsp.get_client_by_id(client.id) ~= nil
    end)
  end)
  -- `vim.lsp.enable` starts the server from this autocommand.
  vim.cmd.doautoall("nvim.lsp.enable FileType")
end

return M
