-- Keeps lenses on, and lists the places behind one.

local M = {}

-- Neovim 0.11 refreshes lenses only when it is told to.
local is_automatic = vim.lsp.codelens.enable ~= nil

-- Its own `refresh` does nothing while an earlier one runs, which would lose the last edit.
local function refresh(client, buffer)
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  client:request("textDocument/codeLens", params, vim.lsp.codelens.on_codelens, buffer)
end

-- Neovim 0.12 lists the lenses again just after `LspAttach`, if they are on. A second list of one
-- version is not drawn, yet it voids the `resolve` of the first, whose lens would then stay blank.
-- So they are off for that moment. They go on at once, so that the user's `on_attach` can opt out.
local function enable_with_one_list(buffer)
  local filter = { bufnr = buffer }
  vim.lsp.codelens.enable(true, filter)
  vim.schedule(function()
    if vim.api.nvim_buf_is_valid(buffer) and vim.lsp.codelens.is_enabled(filter) then
      vim.lsp.codelens.enable(false, filter)
      vim.schedule(function()
        if vim.api.nvim_buf_is_valid(buffer) then
          vim.lsp.codelens.enable(true, filter)
        end
      end)
    end
  end)
end

function M.enable(client, buffer)
  if is_automatic then
    return enable_with_one_list(buffer)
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
