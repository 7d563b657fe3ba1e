"""Which files beside a dump belong to the same run."""

from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.folder import pages_beside

FUNCTION = "define void @f() {\n  ret void\n}\n"
BEFORE, AFTER = (
    f"; *** IR Dump {when} DSEPass on f ***\n{FUNCTION}" for when in ("Before", "After")
)


def beside(folder, text):
    for name in ("out1.ll", "out2.ll"):
        (folder / name).write_text(text)
    return [
        one.name for one in pages_beside(str(folder / "out1.ll"), Snapshot.of(text, Language.LLVM))
    ]


def test_numbered_files_of_one_dump_each_are_one_run(tmp_path):
    assert beside(tmp_path, AFTER) == ["out1", "out2"]


def test_a_file_with_both_sides_of_a_pass_stands_alone(tmp_path):
    assert beside(tmp_path, BEFORE + AFTER) == []
