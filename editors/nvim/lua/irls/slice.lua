-- Shows a slice: the rest of the buffer is dimmed, and the location list holds its lines.

local trace = require("irls.trace")

local M = {}

local function precedes(a, b)
  return a.line < b.line or (a.line == b.line and a.character < b.character)
end

local function dim(slice, graph)
  local kept = vim.list_extend(vim.list_slice(graph.ranges), graph.context)
  table.sort(kept, function(a, b)
    return precedes(a.start, b.start)
  end)
  local reached = { line = 0, character = 0 }
  for _, range in ipairs(kept) do
    if precedes(reached, range.start) then
      trace.highlight(slice, "IrlsDimmed", reached, range.start)
    end
    reached = precedes(reached, range["end"]) and range["end"] or reached
  end
  local last = { line = vim.api.nvim_buf_line_count(slice.buffer), character = 0 }
  trace.highlight(slice, "IrlsDimmed", reached, last)
  local root = graph.nodes[graph.root + 1].range
  trace.highlight(slice, "IrlsSliceRoot", root.start, root["end"])
end

local function draw(slice, graph)
  dim(slice, graph)
  local items = vim.tbl_map(function(node)
    return trace.item(slice, node.range.start, node.label)
  end, graph.nodes)
  local title = graph.title .. (graph.complete and "" or " (incomplete)")
  return { items = items, title = title, idx = graph.root + 1 }
end

---@param method "irls/slice"|"irls/provenance"
function M.show(client, buffer, method, params)
  trace.show(client, buffer, { method = method, draw = draw }, params)
end

return M
