"""What a linker sees of a section: which symbols it defines, imports, or keeps to itself."""

from __future__ import annotations

from irls.dialects.promises import has_initializer, keywords, promises
from irls.ir.attributes import UNIT
from irls.ir.build import build_graph
from irls.ir.graph import Operation
from irls.ir.types import VOID
from irls.syntax.language import Language
from irls.workspace.declarations import Declarations
from irls.workspace.symbols import Definition, Table

_LOCAL = frozenset(("private", "internal"))
_EXTERNAL = frozenset(("declare", "external", "extern_weak"))
_MERGED = frozenset(
    ("weak", "weak_odr", "linkonce", "linkonce_odr", "common", "available_externally")
)
_PASSED_OTHERWISE = frozenset(("byval", "sret", "inalloca", "preallocated", "inreg", "nest"))
_TARGET_CONVENTIONS = ("amdgpu_", "ptx_", "spir_")


def is_local(op: Operation) -> bool:
    """Whether a definition is hidden from other files."""
    is_hidden = (op.attribute("sym_visibility") or UNIT).word == "private"
    return is_hidden or not _LOCAL.isdisjoint(op.form.words | keywords(op, "linkage"))


def is_merged(op: Operation) -> bool:
    """Whether a definition in another file would be the same symbol, rather than a clash."""
    return not _MERGED.isdisjoint(keywords(op, "linkage"))


def is_declaration(module: Declarations, definition: Definition) -> bool:
    if definition.function is not None:
        if not module.has_body(definition.function):
            return True
        unit = module.unit(definition.function)
        # In generic form, a declaration has an empty region.
        if module.language is Language.LLVM or len(unit.lines) > 2:
            return False
        function = build_graph(unit, module.models, module.alias).function
        return function is not None and not any(region.blocks for region in function.regions)
    symbol = module.symbol(definition)
    if symbol is None:
        return False
    op = symbol.op
    if module.language is Language.LLVM:
        return not op.form.words.isdisjoint(_EXTERNAL)
    if any(region.blocks for region in op.regions):
        return False
    if op.form.signature is not None:
        return True
    return "global" in op.name and not has_initializer(op)


def outermost_table(module: Declarations) -> Table:
    """That of the symbols which link. Those of a nested module, such as a GPU's, do not."""
    symbols = module.symbols
    if module.language is Language.LLVM or symbols.root in symbols.function_tables:
        return symbols.root
    owners = [op for op in symbols.skeleton.graph.operations if op.regions and op.parent is None]
    if [op.name for op in owners] != ["builtin.module"]:
        return symbols.root
    return next((one for one in symbols.function_tables if one.owner is owners[0]), symbols.root)


def interface(module: Declarations, definition: Definition) -> tuple[object, ...] | None:
    """What a function's declaration and its definition must agree on. None for a variable."""
    symbol = module.symbol(definition)
    if symbol is None or (signature := symbol.op.signature) is None:
        return None
    op = symbol.op
    parameters, results = (
        [op.form.read(text or "", module.alias) for text in spelled]
        for spelled in (signature.parameters, signature.results)
    )
    passing = [promises(op).of(number) & _PASSED_OTHERWISE for number in range(len(parameters))]
    convention = {
        word
        for word in keywords(op, "CConv")
        if word != "ccc" and (word.endswith("cc") or word.startswith(_TARGET_CONVENTIONS))
    }
    returned = [one for one in results if one is not VOID]
    return parameters, returned, signature.variadic, passing, convention
