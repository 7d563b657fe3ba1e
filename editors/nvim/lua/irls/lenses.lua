-- Keeps lenses on, and lists the places behind one.

local M = {}

-- Neovim 0.11 refreshes lenses only when it is told to.
local is_automatic = vim.lsp.codelens.enable ~= nil

-- Its own `refresh` does nothing while an earlier one runs, which would lose the last edit.
local function refresh(client, buffer)
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  client:request("textDocument/codeLens", params, vim.lsp.codelens.on_codelens, buffer)
end

function M.enable(client, buffer)
  if is_automatic then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave" }, {
    group = vim.api.nvim_create_augroup("irls.lenses." .. buffer, {}),
    buffer = buffer,
    callback = function()
      if client.attached_buffers[buffer] and not client:is_stopped() then
        refresh(client, buffer)
      end
    end,
  })
  refresh(client, buffer)
end

function M.on_refresh(failure, result, context)
  if is_automatic then
    return vim.lsp.handlers[context.method](failure, result, context)
  end
  local client = vim.lsp.get_client_by_id(context.client_id)
  for buffer in pairs(client.attached_buffers) do
    refresh(client, buffer)
  end
  return vim.NIL
end

---@param which "default"|"all"|"none"
function M.show(client, which)
  client.settings = vim.tbl_deep_extend("force", client.settings, {
    irls = { lenses = { show = which } },
  })
  client:notify("workspace/didChangeConfiguration", { settings = client.settings })
end

function M.list_places(client, places)
  local items = vim.lsp.util.locations_to_items(places.locations, client.offset_encoding)
  vim.fn.setloclist(0, {}, " ", { title = places.title, items = items })
  vim.cmd("lopen " .. math.min(#items, 10))
end

return M
