"""Typing in a long function frees its old graphs at once, but never under a reader."""

import threading

from irls.server.diagnostics.rounds import History, Round
from irls.server.scheduler import Gate, Lane
from irls.server.viewport import Viewport
from irls.syntax.language import Language
from irls.text.span import Edit, Span
from irls.workspace.findings import selected_rules
from irls.workspace.snapshot import Snapshot
from tests.support.garbage import collector_off, operations_alive

LOOPS = 400
LOOP = """\
  scf.for %i = %n to %n step %n {
    memref.store %n, %m[%i] : memref<?xindex>
  }
"""
LONG = f"func.func @f(%n: index, %m: memref<?xindex>) {{\n{LOOP * LOOPS}  return\n}}\n"
TYPED = Edit(Span(1, 0, 1, 0), "\n")


def check(snapshot):
    rules = selected_rules(snapshot.configuration, hints=True)
    state = snapshot, rules, History().after(TYPED), Viewport(), Gate()
    return Round(*state, lambda: None, lambda _: None, lambda _: None).run()


def test_only_the_last_graph_stays():
    snapshot = Snapshot.of(LONG, Language.MLIR)
    with collector_off():
        before = operations_alive()
        for _ in range(4):
            snapshot = snapshot.edited(TYPED)
            assert check(snapshot) == []
        assert operations_alive() - before < 1.1 * len(snapshot.view(0, 0).graph.operations)


def test_a_graph_stays_whole_while_a_request_may_hold_it():
    old, gate = Snapshot.of(LONG, Language.MLIR), Gate()
    check(old)
    new = old.edited(TYPED)
    with gate.holding(Lane.HOVER):
        held = old.view(0, 0).body.graph
        assert new.view(0, 0).graph is not held
        new.cache.graphs.free_outdated(gate.has_no_request)
        assert held.operations[2].operands[0].value.name == "%n"
    new.cache.graphs.free_outdated(gate.has_no_request)
    assert held.operations == []
    assert len(old.view(0, 0).body.graph.operations) > 2 * LOOPS


def test_statements_are_not_kept_waiting_by_a_graph_that_is_being_built():
    unit = Snapshot.of(LONG, Language.MLIR).view(0, 0).unit
    first, found = unit.statements(), []
    with unit.lock:
        reader = threading.Thread(target=lambda: found.append(unit.statements()), daemon=True)
        reader.start()
        reader.join(30)
        assert found == [first]
