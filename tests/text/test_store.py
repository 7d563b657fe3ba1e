import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from irls.text import store
from irls.text.encoding import Encoding
from irls.text.source import RefusedInputError, decode
from irls.text.span import Edit, Span
from irls.text.store import Text


def test_only_the_three_line_ends_of_lsp_break_lines():
    assert list(Text.of("a\r\nb\rc\nd\fe\u2028f")) == ["a", "b", "c", "d\fe\u2028f"]


def test_an_edit_past_the_end_appends():
    text, _ = Text.of("ab\ncd").edited(Edit(Span(9, 0, 12, 4), "!"))
    assert str(text) == "ab\ncd!"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.text("ab\n", max_size=30))))
def test_edits_across_pages_match_string_edits(edits):
    plain = "line\n" * 20
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "PAGE_LINES", 2)
        text = Text.of(plain)
        for first, second, new in edits:
            start, end = sorted(int(share * len(plain)) for share in (first, second))
            before = [plain[:offset].split("\n") for offset in (start, end)]
            span = Span(*(n for lines in before for n in (len(lines) - 1, len(lines[-1]))))
            assert text.slice(span) == plain[start:end]
            text, _ = text.edited(Edit(span, new))
            plain = plain[:start] + new + plain[end:]
            assert str(text) == plain


@pytest.mark.parametrize(
    ("encoding", "units"), [(Encoding.UTF8, 7), (Encoding.UTF16, 4), (Encoding.UTF32, 3)]
)
def test_columns_convert_both_ways(encoding, units):
    assert encoding.to_units("aé😀%x", 3) == units
    assert encoding.to_column("aé😀%x", units) == 3


def test_a_stray_byte_counts_as_one():
    assert Encoding.UTF8.to_units(decode(b"\xef\xbb\xbf\xff%x"), 1) == 1


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"BC\xc0\xde\x35\x14", "llvm-dis"),
        (b"ML\xefR\x0d", "mlir-opt"),
        ("module {}".encode("utf-16"), "UTF-8"),
        ("module {}".encode("utf-16-le"), "UTF-8"),
        (b"\x7fELF\x02\x01\x01" + bytes(20), "binary"),
    ],
)
def test_what_is_not_text_is_refused_with_advice(content, advice):
    with pytest.raises(RefusedInputError, match=advice):
        decode(content)
