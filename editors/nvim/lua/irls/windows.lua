-- Opens text that the server makes: a reproducer, and the two sides of a difference.

local api = vim.api
local server = require("irls.server")

local M = {}

local function fill(text, filetype)
  -- The text quotes the user's IR, which must not set options.
  vim.bo.modeline = false
  api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text, "\n", { trimempty = true }))
  vim.bo.modified = false
  vim.bo.filetype = filetype
end

local function unused_name(stem, suffix)
  local name, count = stem .. suffix, 1
  while vim.uv.fs_stat(name) or vim.fn.bufexists(name) == 1 do
    count = count + 1
    name = ("%s-%d%s"):format(stem, count, suffix)
  end
  return name
end

---The buffer is named after its source, and nothing is on disk until the user writes it.
function M.show_reproducer(client, buffer, params)
  local stem = vim.fn.fnamemodify(api.nvim_buf_get_name(buffer), ":r") .. "-reproducer"
  server.request(client, buffer, "irls/reproducer", params, function(reproducer)
    vim.cmd.vnew()
    api.nvim_buf_set_name(0, unused_name(stem, reproducer.languageId == "llvm" and ".ll" or ".mlir"))
    fill(reproducer.text, reproducer.languageId)
  end)
end

---@param method? "irls/dumpDiff"|"irls/compare"
function M.show_difference(client, buffer, params, method)
  local filetype = vim.bo[buffer].filetype
  local function side(title, text)
    vim.bo.buftype, vim.bo.bufhidden, vim.bo.buflisted = "nofile", "wipe", false
    vim.bo.swapfile = false
    api.nvim_buf_set_name(0, unused_name("irls://" .. title, ""))
    fill(text, filetype)
    vim.bo.modifiable = false
    vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = true, desc = "Close the difference" })
    vim.cmd.diffthis()
  end
  server.request(client, buffer, method or "irls/dumpDiff", params, function(difference)
    if difference.unified == "" then
      local sides = difference.beforeTitle .. " and " .. difference.afterTitle
      return vim.notify(("irls: %s are the same, but for numbering"):format(sides))
    end
    vim.cmd.tabnew()
    side(difference.beforeTitle, difference.before)
    vim.cmd("rightbelow vnew")
    side(difference.afterTitle, difference.after)
  end)
end

return M
