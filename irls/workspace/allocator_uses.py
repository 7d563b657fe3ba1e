"""What a section shows of how it manages the heap, from the names that it uses."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from irls.dialects.calls import function_model
from irls.dialects.families import MANUAL_DEALLOCATION
from irls.ir.build import build_graph
from irls.ir.models.operation import OpModel
from irls.ir.terms import Aliases
from irls.syntax.language import Language
from irls.syntax.layout import Layout
from irls.syntax.masking import STRING
from irls.syntax.tokens import WORD
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.workspace.symbols import Indexes


class AllocatorUses:
    def __init__(self, layout: Layout, indexes: Indexes, aliases: Aliases, is_dump: bool) -> None:
        self._layout = layout
        self._indexes = indexes
        self._aliases = aliases
        self._is_dump = is_dump

    @cached_property
    def families_freed(self) -> frozenset[str]:
        """A dump may show a module between the deallocation of one function and of the next."""
        units = () if self._is_dump else self._layout.functions
        return frozenset(family for unit in units for family in self._freed_by(unit))

    def _freed_by(self, unit: Unit) -> frozenset[str]:
        known = self._indexes.families_freed
        if (found := known.get(unit)) is None:
            checkpoint()
            named = self._models_named(unit) if unit.has_body else ()
            found = known[unit] = frozenset(
                one.family for one in named if one.family and one.frees and not one.allocates
            )
        return found

    def _models_named(self, unit: Unit) -> Iterator[OpModel]:
        models = self._indexes.models
        for name in unit.global_names:
            if name[0] == "@" and name != unit.name and (model := function_model(name, models)):
                yield model
        if unit.language is Language.MLIR:
            dialects = models.dialects()
            text = "\n".join(line for line in unit.lines if MANUAL_DEALLOCATION not in line)
            for word in set(unit.language.lexer.texts(text, WORD, STRING)):
                dialect, _, rest = word.strip('"').partition(".")
                if rest and dialect in dialects:
                    yield models.op(f"{dialect}.{rest}")

    @cached_property
    def replaces_allocator(self) -> bool:
        models = self._indexes.models
        for unit in self._layout.functions:
            model = function_model(unit.name, models) if unit.name and unit.has_body else None
            if model is not None and model.family is not None:
                # The attributes of a declaration end in a brace too.
                function = build_graph(unit, models, self._aliases).function
                if function and any(region.blocks for region in function.regions):
                    return True
        return False

    @cached_property
    def awaits_deallocation(self) -> bool:
        skeleton = self._layout.frame.skeleton
        if skeleton.language is Language.MLIR:
            return not any("llvm.ident" in line for line in skeleton.lines)
        source = next((one for one in skeleton.lines if "source_filename" in one), None)
        return self._is_dump if source is None else "LLVMDialectModule" in source
