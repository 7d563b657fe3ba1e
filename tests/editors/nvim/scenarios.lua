-- What a user does in Neovim. ../test_nvim.py runs each scenario in a Neovim of its own.

local user = require("user")

local scenarios = {}

local function tour(file, outside_slice)
  user.open(file)
  user.becomes(user.findings, { "dead-value", "use-after-free" })
  user.sees("%%the%.buffer → %%heap.*%%stack")

  user.keys("5G^:Irls lens<CR>")
  user.becomes(user.listed_lines, { 2, 3 })
  user.keys("j<CR>")
  user.equal(vim.api.nvim_win_get_cursor(0), { 3, 2 })
  vim.cmd.lclose()

  user.keys("5G^K")
  user.sees("Underlying objects")

  user.code_action("^Backward slice of %%the%.buffer")
  user.becomes(user.dimmed_lines, outside_slice)
  user.equal(user.listed_lines(), { 1, 2, 3, 5 })
  vim.cmd.Irls("clear")
  user.equal({ user.dimmed_lines(), vim.fn.getloclist(0, { winid = 0 }).winid }, { {}, 0 })

  user.keys("4G^")
  user.code_action("^Remove.*%%unused")
  user.becomes(user.findings, { "use-after-free" })
  user.sees("%%unused", false)
end

function scenarios.tour_of_mlir()
  tour("pick.mlir", { 4, 6, 7, 8, 9, 10 })
end

function scenarios.tour_of_llvm_ir()
  tour("pick.ll", { 4, 6, 7, 8, 9, 10, 13, 14 })
end

function scenarios.a_slice_follows_edits_and_ends_with_its_line()
  user.open("pick.ll")
  user.keys("6G^:Irls backward<CR>")
  user.becomes(user.listed_lines, { 1, 6 })
  user.keys("ggO; é<Esc>7G$ciW%unused<Esc>")
  user.becomes(user.listed_lines, { 2, 5, 7 })
  user.equal(user.dimmed_lines(), { 1, 3, 4, 6, 8, 9, 10, 11, 14, 15 })
  user.equal(vim.fn.getloclist(0, { nr = "$" }).nr, 1)
  user.keys("7Gdd")
  user.becomes(user.dimmed_lines, {})

  user.keys("6G^:Irls provenance<CR>")
  user.becomes(user.listed_lines, { 3, 4, 6 })
  user.keys("gg:Irls forward<CR>")
  user.is_told("no value or operation here")
end

function scenarios.a_lens_lists_the_memory_of_its_function()
  user.open("decode.mlir")
  user.sees("peak 256%.5 KiB, 32 MiB allocated")
  user.keys("2G^:Irls lens<CR>")
  user.becomes(user.listed_lines, { 14, 14, 8, 14, 14 })
  user.sees("copy of 127%.5 KiB ×255: %%cache to %%window")
  user.keys(":ll 3<CR>")
  user.equal(vim.api.nvim_win_get_cursor(0), { 8, 4 })

  user.keys("gg:Irls memory<CR>")
  user.is_told("there is no function here")
end

function scenarios.a_lens_is_resolved_when_the_answers_come_slowly()
  local due = 0
  vim.lsp.config("irls", {
    on_init = function(client)
      local request = client.request
      function client:request(method, params, handler, buffer)
        local function late(failure, result, context)
          due = math.max(due, vim.uv.now()) + 300
          vim.defer_fn(function()
            handler(failure, result, context)
          end, due - vim.uv.now())
        end
        return request(self, method, params, method:find("codeLens") and late or handler, buffer)
      end
    end,
    -- A refresh would hide a lens that was left unresolved.
    capabilities = { workspace = { codeLens = { refreshSupport = false } } },
  })
  user.open("decode.mlir")
  user.sees("peak 256%.5 KiB, 32 MiB allocated")
end

function scenarios.aliases_are_marked_and_follow_edits()
  user.open("overlap.ll")
  user.keys("4G^")
  user.code_action("^Accesses that may alias this store")
  user.becomes(user.listed_lines, { 4, 5, 6, 7, 9 })
  user.sees("load i32, ptr %%p must: both are the same offset")
  user.sees("partial: both are offsets from `%%p`, 2 bytes apart")
  user.sees("may: `%%p` and `%%q` are arguments")
  user.sees("must, against a promise: their type tags")
  user.keys(":lnext<CR>")
  user.equal(vim.api.nvim_win_get_cursor(0), { 5, 2 })

  user.keys("gg:substitute/ptr %q/ptr noalias %q/<CR>O; é<Esc>")
  user.becomes(user.listed_lines, { 5, 6, 7, 10 })
  user.sees("are arguments", false)
  vim.cmd.Irls("clear")
  user.sees("same offset", false)
  user.equal(vim.fn.getloclist(0, { winid = 0 }).winid, 0)

  user.keys("3G^:Irls aliases<CR>")
  user.becomes(user.listed_lines, { 3, 9 })
  user.sees("ptr %%next must: the access starts where")
  user.keys("3Gdd")
  user.sees("ptr %%next must: the access starts where", false)
  user.keys("gg:Irls aliases<CR>")
  user.is_told("no access, pointer or buffer here")
end

function scenarios.a_mistake_in_the_configuration_is_on_its_line()
  vim.fn.writefile({ "version = 1", "ignor = []" }, "irls.toml")
  user.open("pick.ll")
  user.is_told("irls.toml: `ignor`: unknown key")
  vim.cmd.edit("irls.toml")
  user.becomes(user.findings, { "configuration" })
  user.sees("E%s+ignor = ")
  user.keys("2Geae<Esc>:write<CR>")
  user.becomes(user.findings, {})
end

function scenarios.reproducers_and_differences_open()
  user.open("pick.mlir")
  user.keys("6G^")
  user.code_action("^Extract reproducer")
  user.sees("return %%twice : f32")
  user.equal({ vim.fn.expand("%:t"), vim.bo.filetype }, { "pick-reproducer.mlir", "mlir" })
  user.keys(":write<CR>:quit<CR>:Irls reproducer<CR>")
  user.sees("pick%-reproducer%-2%.mlir")

  user.open("passes.ll")
  user.sees("What changed")
  user.keys("8G:Irls diff<CR>")
  user.sees("irls://After SROAPass")
  user.equal({ vim.wo.diff, vim.fn.tabpagenr("$") }, { true, 2 })
  user.keys("q")
  user.equal(vim.fn.expand("%:t"), "passes.ll")
end

local function cursor()
  return { vim.fn.expand("%:t"), vim.fn.line("."), vim.trim(vim.fn.getline(".")) }
end

function scenarios.a_history_is_a_list_to_jump_through()
  user.open("pipeline.log")
  user.keys("11G^")
  user.code_action("^History")
  user.becomes(user.listed_lines, { 11, 46, 60, 94 })
  user.sees("InstSimplifyPass: changed.*LICMPass: moved")
  user.keys("]l]l")
  user.equal(cursor(), { "pipeline.log", 60, "%step = mul i32 %k, 3" })
  user.keys("5G:Irls history<CR>")
  user.sees("DSEPass: deleted | store i32 0")
  user.keys("1G:Irls history<CR>")
  user.is_told("in no function")
end

function scenarios.blame_follows_the_cursor_and_edits()
  user.open("pipeline.log")
  user.keys("94Gzz:Irls blame<CR>")
  user.sees("> LICMPass +│ +%%step = mul")
  user.sees("%(first dump%) +│ +ret i32")
  user.keys(":Irls blame visit<CR>")
  user.becomes(cursor, { "pipeline.log", 60, "%step = mul i32 %k, 3" })
  user.keys("46Gzz")
  -- Neovim sends this from its main loop, which a script keeps from running.
  vim.api.nvim_exec_autocmds("CursorMoved", {})
  user.sees("~ InstSimplifyPass +│ +%%step = mul")
  user.keys("49Gcc  br i1 %done, label %loop, label %exit<Esc>")
  user.sees("~ InstSimplifyPass%?? +│ +br i1")
  user.keys(":Irls blame<CR>")
  user.sees("│", false)
end

function scenarios.keys_step_through_the_dumps_that_changed_a_function()
  user.open("pipeline.log")
  user.sees("After InstSimplifyPass ▶")
  user.keys("11G]v")
  user.becomes(cursor, { "pipeline.log", 46, "%step = mul i32 %k, 3" })
  user.sees("◀ After SROAPass.*After LICMPass ▶.*What changed")
  user.keys("]v]v")
  user.becomes(cursor, { "pipeline.log", 94, "%step = mul i32 %k, 3" })
  user.keys(":Irls next<CR>")
  user.is_told("no later dump changed @f")
  user.keys("3[v")
  user.becomes(cursor, { "pipeline.log", 11, "%step = mul i32 %zero, 3" })
  user.keys("60G:Irls diff<CR>")
  user.sees("irls://After LICMPass")
end

function scenarios.a_folder_of_dumps_is_one_pipeline()
  user.open("model.1.input.mlir")
  user.sees("After flow ▶")
  user.keys("5G]v")
  user.becomes(cursor, { "model.3.flow.mlir", 4, "%1 = arith.addf %0, %arg0 : f32" })
  user.keys("[v")
  user.becomes(cursor, { "model.1.input.mlir", 5, "%2 = arith.addf %0, %arg0 : f32" })
  user.keys("4G:Irls history<CR>")
  user.sees("model%.3%.flow%.mlir|.*flow: deleted")
end

function scenarios.any_two_functions_or_files_compare()
  user.open("pipeline.log")
  user.keys(":Irls compare<CR>")
  user.is_told("first run :Irls pin")
  user.keys("5G:Irls pin<CR>25G:Irls compare<CR>")
  user.is_told("are the same")
  user.keys("94G:Irls compare<CR>")
  user.sees("irls://@f at pipeline.log:3.*irls://@f at pipeline.log:92")
  user.keys("q")
  user.open("model.3.flow.mlir")
  user.equal(vim.fn.getcompletion("Irls compare model.1", "cmdline"), { "model.1.input.mlir" })
  user.keys(":Irls compare model.1.input.mlir<CR>")
  user.sees("irls://model.1.input.mlir")
  user.sees("%%1 = arith.addf[^\n]*%%1 = arith.addf")
end

function scenarios.a_reproducer_leaves_out_debug_information()
  vim.fn.writefile({ "func.func @f() {", '  %c = arith.constant 1 : i8 loc("k.py":3:1)', "  return", "}" }, "k.mlir")
  user.open("k.mlir")
  user.keys("2G^:Irls reproducer calls nodebug<CR>")
  user.sees("return %%c : i8")
  user.equal(vim.fn.search("k.py"), 0)
end

function scenarios.dumps_are_told_from_other_logs()
  vim.lsp.enable("irls", false)
  local mlir = "// -----// IR Dump After CSE (cse) //----- //"
  for index, case in ipairs({
    { "mlir", "txt", "a warning", mlir, "func.func @f() {" },
    { "mlir", "log", mlir, "#map = affine_map<() -> ()>" },
    { "llvm", "log", "*** IR Dump At Start ***", "; ModuleID = 'a.ll'" },
    { "llvm", "txt", "; *** IR Dump After LICMPass on loop %l in function f ***", "", "; Preheader:" },
    { "mlir", "txt", "\27[1m" .. mlir .. "\27[0m", "module {" },
    { "text", "txt", "*** IR Dump After Greedy (greedy) on f ***", "# Machine code for function f: NoPHIs" },
    { "llvm", "log", "*** IR Dump After SROAPass on f ***", " ", "-  %p = alloca i8" },
    { "text", "txt", "Search for this:", mlir, "It starts each dump." },
    { "text", "txt", "dump.txt:1:" .. mlir, "func.func @f() {" },
    { "text", "txt", "define i8 @f(i8 %x) {" },
  }) do
    local name = ("case%d.%s"):format(index, case[2])
    vim.fn.writefile(vim.list_slice(case, 3), name)
    vim.cmd.edit(name)
    user.equal({ index, vim.bo.filetype }, { index, case[1] })
  end
  vim.cmd.edit("build.log")
  assert(vim.bo.filetype ~= "llvm")
end

function scenarios.the_users_own_filetypes_and_keys_stay()
  vim.filetype.add({ pattern = { [".*%.log"] = "mine" } })
  vim.cmd("runtime ftdetect/irls.lua")
  vim.cmd.edit("build.log")
  user.equal(vim.bo.filetype, "mine")
  vim.keymap.set("n", "]v", "G")
  user.open("passes.ll")
  user.becomes(function()
    return { vim.fn.maparg("]v", "n"), vim.fn.maparg("[v", "n") }
  end, { "G", "<Plug>(irls-previous)" })
end

function scenarios.settings_restart_fix_and_health()
  vim.lsp.config("irls", { settings = { irls = { rules = { ignore = { "use-after-free" } } } } })
  user.open("pick.ll")
  user.becomes(user.findings, { "dead-value" })
  user.sees("%%the%.buffer →")
  vim.cmd.Irls("lenses", "none")
  user.sees("%%the%.buffer →", false)

  local first = vim.lsp.get_clients()[1].id
  vim.cmd.Irls("restart")
  user.sees("%%the%.buffer →")
  assert(vim.lsp.get_clients()[1].id ~= first)
  user.becomes(user.findings, { "dead-value" })
  vim.cmd.Irls("fix")
  user.becomes(user.findings, {})

  vim.cmd.checkhealth("irls")
  user.sees("OK irls %d.*OK Running for 1 buffer")
end

function scenarios.an_error_has_a_quick_fix_and_the_users_verifier_adds_its_own()
  local script = 'grep -q muli || exit 0; echo "<stdin>:2:8: error: no products" >&2; exit 1'
  vim.lsp.config("irls", { settings = { irls = { verifier = { mlir = { "sh", "-c", script } } } } })
  vim.fn.writefile({
    "func.func @f(%x: i32) -> i32 {",
    "  %y = arith.addi %x, %x : i32",
    "  return %y : i64",
    "}",
  }, "slip.mlir")
  user.open("slip.mlir")
  user.becomes(user.findings, { "type-mismatch" })
  user.keys("3G$")
  user.code_action("^Change the type to .?i32")
  user.sees("return %%y : i32")
  user.becomes(user.findings, {})

  vim.cmd("2substitute/addi/muli/")
  user.becomes(user.findings, { "external-verifier" })
  local found = vim.diagnostic.get(0)[1]
  user.equal({ found.lnum, found.col, found.message }, { 1, 7, "sh: no products" })
  vim.cmd("2substitute/muli/subi/")
  user.becomes(user.findings, {})
end

function scenarios.a_missing_program_gets_advice()
  vim.lsp.config("irls", { cmd = { "irls-is-absent", "serve" } })
  vim.cmd.edit("pick.mlir")
  user.is_told("cannot run `irls%-is%-absent`.*pipx install")
  vim.cmd.Irls("backward")
  user.is_told("pipx install")
  vim.cmd.checkhealth("irls")
  user.sees("ERROR cannot run")
end

function scenarios.subcommands_complete_and_have_help()
  user.equal(vim.fn.getcompletion("Irls re", "cmdline"), { "reproducer", "restart" })
  user.equal(vim.fn.getcompletion("silent Irls lenses ", "cmdline"), { "all", "default", "none" })
  user.equal(vim.fn.getcompletion("Irls clear ", "cmdline"), {})
  vim.cmd.Irls("sideways")
  user.is_told("no subcommand `sideways`.*backward")
  vim.cmd.Irls("backward", "all")
  user.is_told("usage: :Irls backward %[calls%]")
  for _, name in ipairs(vim.fn.getcompletion("Irls ", "cmdline")) do
    vim.cmd.help(":Irls-" .. name)
    assert(vim.startswith(vim.fn.getline("."), ":Irls " .. name), name)
  end
end

function scenarios.ll_files_are_told_from_lex()
  vim.lsp.enable("irls", false)
  for index, case in ipairs({
    { true, "define i8 @f(i8 %x) {", "  %y = add i8 %x, 1", "  ret i8 %y", "}" },
    { true, "", "%pair = type { i8, i8 }" },
    { true, "@g = global i8 0" },
    { true, "opt: a line of a log", "*** IR Dump After SROAPass ***" },
    { true, "; only a comment" },
    { false, "%{", "#define LIMIT 3", "%}", "%%", 'define  return word("@");' },
    { false, "/* scanner */", "%option noyywrap", "%%" },
    { false, "DIGIT [0-9]", "%%", "@x = 1;" },
  }) do
    vim.fn.writefile(vim.list_slice(case, 2), index .. ".ll")
    vim.cmd.edit(index .. ".ll")
    user.equal({ index, vim.bo.filetype == "llvm" }, { index, case[1] })
  end
end

function scenarios.files_of_triton_and_flang_are_ir()
  vim.lsp.enable("irls", false)
  for name, case in pairs({
    ["a.ttir"] = { "mlir", "module {}" },
    ["a.ttgir"] = { "mlir", "module {}" },
    ["a.llir"] = { "llvm", "declare void @f()" },
    ["a.fir"] = { "mlir", "module {}" },
    ["chip.fir"] = { "firrtl", "FIRRTL version 4.0.0", "circuit Top :" },
  }) do
    vim.fn.writefile(vim.list_slice(case, 2), name)
    vim.cmd.edit(name)
    user.equal({ name, vim.bo.filetype }, { name, case[1] })
  end
end

local function check_highlights(file, expected)
  vim.cmd.edit(file)
  for pattern, group in pairs(expected) do
    local line, column = unpack(vim.fn.searchpos(pattern, "cnw"))
    local found = vim.fn.synIDattr(vim.fn.synID(line, column, 1), "name")
    user.equal({ pattern, found }, { pattern, group })
  end
end

function scenarios.both_languages_are_highlighted()
  vim.lsp.enable("irls", false)
  check_highlights("pick.mlir", {
    ["@pick"] = "mlirSymbol",
    ["the.\\zsbuffer"] = "mlirValue",
    ["arith.select"] = "mlirOperation",
    ["memref<"] = "mlirType",
    ["8x"] = "mlirShape",
    ["8x\\zsf32"] = "mlirElement",
  })
  check_highlights("passes.ll", {
    ["IR Dump"] = "llvmDump",
    ["define"] = "llvmDefinition",
    ["i32"] = "llvmType",
    ["%2"] = "llvmValue",
    ["mul"] = "llvmInstruction",
  })
end

return scenarios
