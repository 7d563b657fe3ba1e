"""The size of a wide character comes from the module's flag, or else from its target."""

import pytest

from tests.support.marked import findings

SOURCE = """
    {header}
    declare ptr @wmemset(ptr, i32, i64)
    define void @f() {{
      %b = alloca [8 x i8]
      call ptr @wmemset(ptr %b, i32 0, i64 4)
      ret void
    }}
"""
LINUX = 'target triple = "x86_64-unknown-linux-gnu"'


@pytest.mark.parametrize(
    ("header", "is_outside"),
    [
        (LINUX, True),
        ('target triple = "x86_64-pc-windows-msvc"', False),
        (LINUX + '\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"wchar_size", i32 2}', False),
        ("", False),
    ],
)
def test_four_characters_in_eight_bytes(header, is_outside):
    assert bool(findings(SOURCE.format(header=header), "out-of-bounds")) == is_outside
