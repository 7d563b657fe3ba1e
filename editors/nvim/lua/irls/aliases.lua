-- Marks the accesses that may alias one, each with its reason, and lists them.

local trace = require("irls.trace")

local M = {}

local GROUPS = { must = "IrlsAliasMust", partial = "IrlsAliasPartial", may = "IrlsAliasMay" }

local function draw(marked, answer)
  local root = answer.range
  trace.highlight(marked, "IrlsSliceRoot", root.start, root["end"], answer.summary)
  local list = { title = answer.title .. ": " .. answer.summary, idx = 1 }
  list.items = { trace.item(marked, root.start, list.title) }
  for _, access in ipairs(answer.accesses) do
    local group, range = access.conflict and "IrlsAliasConflict" or GROUPS[access.result], access.range
    trace.highlight(marked, group, range.start, range["end"], access.explanation)
    table.insert(list.items, trace.item(marked, range.start, access.explanation .. " | " .. access.label))
  end
  return list
end

function M.show(client, buffer, params)
  trace.show(client, buffer, { method = "irls/aliases", draw = draw }, params)
end

return M
