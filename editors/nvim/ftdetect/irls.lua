-- Neovim calls a .ll file LLVM IR only if its first line says so. lex and LifeLines share the suffix.
-- flang shares .fir with FIRRTL. A pass dump is often saved as a log.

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

local FIRRTL = { "^%s*FIRRTL version ", "^%s*circuit +[%w_`$]+ *:" }

local LOG_LINES_READ = 1000
local DUMPS = {
  mlir = {
    headers = { "^// %-%-%-%-%-// IR Dump ", "^// %*%*%* IR Dump " },
    code = { "^%s*module%f[%W]", "^%s*func%f[%W]", "^%s*[#!%%]", '^%s*"?[%l_][%w_]*%.[%l_]' },
  },
  llvm = {
    headers = { "^;? ?%*%*%* IR Dump ", "^;? ?%*%*%* Final LLVM Code ", "^;? ?%*%*%* Dump of " },
    code = {
      "^;",
      "^define ",
      "^declare ",
      "^source_filename",
      "^target ",
      "^%*%*%* IR ",
      "^[-+ ]  %%%S+ = ",
      "^[-+ ][%w_.]+:",
    },
  },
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

local function detect_fir(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, LINES_READ, false) or {}) do
    if matches(line, FIRRTL) then
      return nil
    end
  end
  return "mlir"
end

---The language of the first header, if IR follows it. A log that only mentions a header has none.
local function detect_dump(_, buffer)
  local found
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, LOG_LINES_READ, false) or {}) do
    line = line:gsub("\27%[[%d;]*[mK]", "")
    if found and line:find("%S") then
      return matches(line, DUMPS[found].code) and found or nil
    end
    for filetype, dump in pairs(DUMPS) do
      found = found or (matches(line, dump.headers) and filetype or nil)
    end
  end
end

-- Unlike an extension, a pattern that gives no answer leaves the file to Neovim's own detection.
-- These are not spelled in the usual way, since they would replace a user's with the same spelling.
vim.filetype.add({
  extension = { ttir = "mlir", ttgir = "mlir", llir = "llvm" },
  pattern = {
    [".+[.]ll"] = detect,
    [".+[.]fir"] = detect_fir,
    [".+[.]log"] = detect_dump,
    [".+[.]txt"] = detect_dump,
  },
})
