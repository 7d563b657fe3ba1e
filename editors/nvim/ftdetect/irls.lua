-- Neovim calls a .ll file LLVM IR only if its first line says so. lex and LifeLines share the suffix.

local LINES_READ = 200
local LEX = { "^%%%%%s*$", "^%%{", "^%%top%s*{", "^%%option%s+%a", "^%%[sx]%s+%a" }
local LLVM = {
  "^%s*define%s.*@",
  "^%s*declare%s.*@",
  "^%s*target%s+%a+%s*=",
  "^%s*source_filename%s*=",
  "^%s*attributes%s+#%d",
  "^%s*module asm%s",
  '^%s*[@%%!$][-%w$._]+%s*=',
  '^%s*[@%%$]"[^"]*"%s*=',
  "^;? ?%*%*%* IR Dump ",
}

local function matches(line, patterns)
  return vim.iter(patterns):any(function(pattern)
    return line:find(pattern) ~= nil
  end)
end

local function detect(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, LINES_READ, false) or {}) do
    if matches(line, LEX) then
      return nil
    elseif matches(line, LLVM) then
      return "llvm"
    end
  end
end

-- Unlike an extension, a pattern that gives no answer leaves the file to Neovim's own detection.
vim.filetype.add({ pattern = { [".*%.ll"] = detect } })
