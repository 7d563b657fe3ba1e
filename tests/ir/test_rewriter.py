from hypothesis import given
from hypothesis import strategies as st

from irls.ir.rewriter import Revision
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
