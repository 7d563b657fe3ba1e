"""A shape parses the same whether or not its runs of tokens are condensed first."""

import random

import pytest

from irls.syntax import templates
from irls.syntax.condensing import condensed
from irls.syntax.language import Language
from irls.syntax.masking import SLOTS
from irls.syntax.statement import walk_statements
from irls.workspace.snapshot import Snapshot
from tests.support import programs

SOURCES = {Language.MLIR: programs.MLIR, Language.LLVM: programs.LLVM}
INSERTS = [*'()[]{}<>,:=!#-.$"^* \na5', *SLOTS, "->", ">=", " < "]


def shapes_of(text, language):
    units = (view.unit for view in Snapshot.of(text, language).views())
    return [one.shape for unit in units for one in walk_statements(unit.statements().top)]


def tree(nodes):
    return [(node.text, node.start, node.end, node.slot, tree(node.children)) for node in nodes]


def parsed(shape, language):
    template = templates.parse.__wrapped__(shape, language)
    return template.kind, tree(template.results), tree(template.nodes), template.error


@pytest.mark.parametrize("language", Language)
def test_damaged_and_whole_shapes_parse_the_same(language, monkeypatch):
    chance, whole = random.Random(0), shapes_of(SOURCES[language], language)
    shapes = whole.copy()
    for shape in chance.choices(whole, k=1500):
        cut = chance.randint(0, len(shape))
        shapes.append(shape[:cut] + chance.choice(INSERTS) + shape[cut + chance.choice((0, 2)) :])
    shapes = [shape for shape in shapes if shape.strip(" \n\x0f")]
    shared = [parsed(shape, language) for shape in shapes]
    monkeypatch.setattr(templates, "condensed", lambda shape, _: (shape, range(len(shape) + 1)))
    assert shared == [parsed(shape, language) for shape in shapes]


def test_calls_that_differ_in_attributes_share_a_parse():
    calls = "%a = call i8 @f(ptr %p)\n%b = tail call noundef i32 @g(ptr nonnull %p, i64 4)"
    first, second = shapes_of(calls, Language.LLVM)
    assert condensed(first, Language.LLVM)[0] == condensed(second, Language.LLVM)[0]
