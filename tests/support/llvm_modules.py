"""Small LLVM IR modules, one to a line, with mistakes outside instructions or with none.

`¶` is a line break, and `«»` marks what is blamed. A case that starts with `>` is the body of a
function, up to a `§`.
"""

from pathlib import Path

HEADER = "define void @main(ptr %p, i32 %n, float %x, <4 x i32> %v, <4 x i1> %m) {"
FOLDER = Path(__file__).parents[1] / "ir/verify/llvm_modules"


def module(case):
    if case.startswith(">"):
        body, _, rest = case[1:].partition("§")
        case = f"{HEADER}¶{body}¶ret void¶}}¶{rest}"
    return "".join(line.strip() + "\n" for line in case.split("¶"))


def _cases(kind):
    """Each line of the files is a verdict, a colon and a case."""
    for file in sorted(FOLDER.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            verdict, _, case = line.partition(": ")
            name, *details = verdict.split(" ", 1)
            if name == kind:
                yield (*details, case) if details else case


VALID = list(_cases("valid"))
"""For LLVM 22."""
OLDER = [(int(release), case) for release, case in _cases("until")]
"""Valid up to a release, which need not be the last that accepts them."""
NEWER = list(_cases("newer"))
"""What a release after 22 has, or may have."""
WRONG = [
    (rule, case)
    for kind, rule in (
        ("wrong", "invalid-operation"),
        ("type", "type-mismatch"),
        ("name", "undefined-name"),
    )
    for case in _cases(kind)
]
WRONG_SINCE = [(int(release), case) for release, case in _cases("since")]
"""A mistake from a release on, so only if one is pinned."""
REPAIRED = list(_cases("fix"))
"""With the text that replaces what is marked."""
