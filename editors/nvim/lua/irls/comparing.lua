-- Chooses the two functions or files to compare.

local api = vim.api
local server = require("irls.server")
local windows = require("irls.windows")

local M = {}

local marks = api.nvim_create_namespace("irls.pinned")
---@type { buffer: integer, mark: integer }?
local pinned

function M.pin()
  local buffer = api.nvim_get_current_buf()
  api.nvim_buf_clear_namespace(buffer, marks, 0, -1)
  pinned = { buffer = buffer, mark = api.nvim_buf_set_extmark(buffer, marks, vim.fn.line(".") - 1, 0, {}) }
  api.nvim_echo({ { "Pinned. Go to the other function, and run :Irls compare" } }, false, {})
end

---@return table? side of the protocol
local function pinned_side()
  if pinned and api.nvim_buf_is_loaded(pinned.buffer) then
    local line = api.nvim_buf_get_extmark_by_id(pinned.buffer, marks, pinned.mark, {})[1]
    local position = line and { line = line, character = 0 }
    return position and { textDocument = { uri = vim.uri_from_bufnr(pinned.buffer) }, position = position }
  end
end

---@param file? string to compare with the whole buffer
function M.compare(client, buffer, params, file)
  if file then
    local path = vim.fn.fnamemodify(vim.fs.normalize(file), ":p")
    params.position, params.other = nil, { textDocument = { uri = vim.uri_from_fname(path) } }
  else
    params.other = pinned_side()
  end
  if not params.other then
    return server.warn("name a file, or first run :Irls pin in the other function")
  end
  windows.show_difference(client, buffer, params, "irls/compare")
end

return M
