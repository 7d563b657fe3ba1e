"""No import cycle. import-linter keeps the layers in order, but allows a cycle within one."""

import grimp


def test_no_module_is_in_an_import_cycle():
    # grimp also sees imports under TYPE_CHECKING and inside functions.
    graph = grimp.build_graph("irls", cache_dir=None)
    cycles = {
        frozenset(chain): " -> ".join((module, *chain))
        for module in sorted(graph.modules)
        for imported in graph.find_modules_directly_imported_by(module)
        if (chain := graph.find_shortest_chain(imported, module))
    }
    assert not cycles, "\n".join(cycles.values())
