-- Keeps lenses on, and lists the places behind one.

local M = {}

-- Neovim 0.11 refreshes lenses only when it is told to.
local is_automatic = vim.lsp.codelens.enable ~= nil

function M.enable(buffer)
  if is_automatic then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ "TextChanged", "InsertLeave" }, {
    group = vim.api.nvim_create_augroup("irls.lenses." .. buffer, {}),
    buffer = buffer,
    callback = refresh,
  })
  refresh()
end

function M.on_refresh(failure, result, context)
  if is_automatic then
    return vim.lsp.handlers[context.method](failure, result, context)
  end
  for buffer in pairs(vim.lsp.get_client_by_id(context.client_id).attached_buffers) do
    vim.lsp.codelens.refresh({ bufnr = buffer })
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
  vim.cmd.lopen(math.min(#items, 10))
end

return M
