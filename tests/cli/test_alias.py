import json

import pytest

from tests.support.command import irls, write

SOURCE = """\
define void @f(ptr %p, ptr %q, i32 %n) {
  %a = alloca i32
  store i32 %n, ptr %p, !tbaa !3
  store float 0.0, ptr %q, !tbaa !4
  store float 0.0, ptr %p, !tbaa !4
  %sum = add i32 %n, 1
  ret void
}
!0 = !{!"C"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
"""
TEXT = """\
3:3 and 4:3 do not alias, if the IR keeps its promises
  promised: their type tags, `int` and `float`, do not alias (3:3, 4:3)
1:20 and 1:28 may alias
  addresses: `%p` and `%q` are arguments, and neither is `noalias` (1:20, 1:28)
2:3 and 3:21 do not alias
  addresses: `%a` (alloca) and `%p` (argument) are distinct objects (2:3, 1:20)
"""


def test_each_pair_is_answered_in_order_with_its_reasons():
    write({"a.ll": SOURCE})
    done = irls("alias", "a.ll", "3:3", "4:3", "1:20", "1:28", "2:3", "3:21")
    assert (done.status, done.out) == (0, TEXT)


def test_json_tells_the_addresses_from_the_claims():
    write({"a.ll": SOURCE})
    (answer,) = json.loads(irls("alias", "a.ll", "3:3", "5:3", "--format", "json").out)
    assert (answer["a"], answer["b"], answer["result"]) == ("3:3", "5:3", "must")
    assert [(one["kind"], one["claim"], one["places"]) for one in answer["reasons"]] == [
        ("same-address", False, ["1:20"]),
        ("tbaa", True, ["3:3", "5:3"]),
        ("conflict", False, ["3:3", "5:3"]),
    ]


@pytest.mark.parametrize(
    ("places", "complaint"),
    [
        (["3:3"], "places come in pairs, and `3:3` is left over"),
        (["3:3", "0:1"], "expected LINE:COL, counted from 1, not `0:1`"),
        (["3:3", "99:1"], "a.ll has no line 99"),
        (["3:3", "3:13"], "a.ll:3:13: `%n` is not a pointer or a buffer"),
        (["6:10", "3:3"], "a.ll:6:10: `add` accesses no memory"),
    ],
)
def test_a_wrong_place_is_named(places, complaint):
    write({"a.ll": SOURCE})
    done = irls("alias", "a.ll", *places)
    assert (done.status, done.out) == (2, "")
    assert complaint in done.err


def test_a_whole_program_spans_the_linked_files():
    callee = "define void @copy(ptr %to, ptr %from) {\n  ret void\n}\n"
    main = """\
@a = global i32 0
@b = global i32 0
declare void @copy(ptr, ptr)
define i32 @main() {
  call void @copy(ptr @a, ptr @b)
  ret i32 0
}
"""
    write({"copy.ll": callee, "main.ll": main})

    def result(*flags):
        done = irls("alias", "copy.ll", "1:23", "1:32", "--format", "json", *flags)
        return json.loads(done.out)[0]["result"]

    assert result("--whole-program") == "may"
    write({"irls.toml": 'linked = [["*.ll"]]\n'})
    assert (result(), result("--whole-program")) == ("may", "no")
    write({"irls.toml": 'linked = [["*.ll"]]\nwhole_program = true\n'})
    assert result() == "no"
    write({"irls.toml": 'linked = [["*.ll"], ["copy.ll", "other/"]]\nwhole_program = true\n'})
    assert result() == "may"
