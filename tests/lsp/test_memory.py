"""Closing a document frees it."""

import gc
import platform
import time
import tracemalloc

import pytest

from irls.syntax.language import Language
from irls.text.memos import forget_memos
from irls.workspace.findings import document_findings, selected_rules
from irls.workspace.snapshot import Snapshot
from tests.lsp.editor import TIMEOUT
from tests.lsp.wire import Wire
from tests.support.garbage import collector_off, operations_alive

URI = "untitled:big.ll"


def module(functions, padding=0):
    """No two of its functions are twins, and no two of their stores have one shape."""
    return "".join(
        f"define void @f{n}(ptr %p) {{\n  store i{n + 1} {n}, ptr %p ;{' ' * padding}\n"
        f"  call void @f{max(n - 1, 0)}(ptr %p)\n  ret void\n}}\n"
        for n in range(functions)
    )


def checked(text):
    snapshot = Snapshot.of(text, Language.LLVM)
    assert not document_findings(snapshot, selected_rules(snapshot.configuration, hints=False))
    return snapshot


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs /proc and glibc")
def test_the_server_gives_a_closed_document_back_to_the_system():
    with Wire() as wire:
        wire.initialize()
        # The rules are imported on first use, and stay.
        wire.open("untitled:first.ll", module(3))
        wire.settle()
        empty = wire.megabytes()
        wire.open(URI, module(1000, padding=60_000))
        # What is allocated later, and stays, must not hold it either.
        wire.open("untitled:later.ll", module(50, padding=100_000))
        wire.settle()
        assert wire.megabytes() > empty + 60
        wire.close(URI)
        deadline = time.monotonic() + TIMEOUT
        while wire.megabytes() > empty + 30:
            assert time.monotonic() < deadline, f"{wire.megabytes() - empty:.0f} MB stayed"
            time.sleep(0.1)


def test_no_cache_keeps_part_of_a_closed_document():
    checked(module(3))
    tracemalloc.start()
    try:
        snapshot = checked(module(500))
        while_open = tracemalloc.get_traced_memory()[0]
        del snapshot
        forget_memos()
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < while_open / 20
    finally:
        tracemalloc.stop()


def test_a_sweep_frees_its_graphs_without_the_collector():
    with collector_off():
        before, snapshot = operations_alive(), checked(module(300))
        assert operations_alive() - before < len(snapshot.module(0).layout.functions)
