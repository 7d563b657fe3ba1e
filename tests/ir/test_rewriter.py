from hypothesis import given
from hypothesis import strategies as st

from irls.ir.rewriter import Revision, combined, independent
from irls.text.span import Edit, Span
from tests.support.fixing import applied

TEXTS = st.text("ab\n", max_size=12)


@given(TEXTS, st.data())
def test_rounds_of_edits_compose_into_one(original, data):
    revision, latest = Revision(original), original
    for _ in range(3):
        lines = enumerate(latest.split("\n"))
        places = [(number, column) for number, line in lines for column in range(len(line) + 1)]
        ends = sorted(data.draw(st.lists(st.sampled_from(places), max_size=6)))
        pairs = zip(ends[::2], ends[1::2], strict=False)
        edits = [Edit(Span(*start, *end), data.draw(TEXTS)) for start, end in pairs]
        latest = applied(latest, edits)
        assert revision.apply(edits) == latest
    assert applied(original, revision.edits()) == latest


def edit(start, end, text, line=0):
    return Edit(Span(line, start, line, end), text)


def test_edits_that_touch_become_one_and_those_inside_another_are_dropped():
    inside = [edit(2, 3, "lost"), edit(3, 3, "lost")]
    around = [edit(5, 5, ">"), edit(2, 5, ""), edit(2, 2, "<"), edit(7, 8, "x")]
    assert combined(inside + around) == [edit(2, 5, "<>"), edit(7, 8, "x")]


def test_a_fix_between_the_lines_of_another_is_left_out():
    outer, inner, later = (
        [edit(0, 1, "a"), edit(0, 1, "b", 4)],
        edit(0, 1, "", 2),
        edit(0, 1, "", 5),
    )
    assert independent([[later], [inner], outer]) == [*outer, later]
