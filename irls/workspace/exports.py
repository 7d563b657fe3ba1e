"""Finds the function behind an export, through which a launch names its kernel."""

from __future__ import annotations

from irls.dialects.launches import exported
from irls.syntax.names import canonical
from irls.workspace.symbols import Definition, Symbols


def exported_functions(symbols: Symbols) -> dict[Definition, Definition]:
    """By their exports. Each is in a module that lies beside its export."""
    found = {}
    for table in dict.fromkeys(symbols.function_tables):
        if (outer := table.outer) is None or outer.owner is None:
            continue
        for export in outer.definitions.values() if outer.owner.symbol else ():
            name = exported(export.op) if export.op else None
            function = table.definitions.get(canonical(name)) if name else None
            if function is not None and function.function is not None:
                found[export] = function
    return found
