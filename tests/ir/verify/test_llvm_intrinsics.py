"""The generated signatures can all be read, and intrinsics complete without being declared."""

import pytest

from irls.features.navigation.completion import completions
from irls.ir.types import UNKNOWN
from irls.ir.verify.llvm.intrinsics.patterns import FunctionType, signature_of
from irls.ir.verify.llvm.releases import GENERATED, generated
from irls.syntax.language import Language
from tests.support.marked import marked


@pytest.mark.parametrize("file", sorted(one.stem for one in (GENERATED / "intrinsics").iterdir()))
def test_every_signature_is_described_and_takes_unknown_types(file):
    for text, _, _ in generated(f"intrinsics/{file}"):
        signature = signature_of(text)
        assert "#" not in signature.described()
        unknown = FunctionType(UNKNOWN, (UNKNOWN,) * signature.arity, signature.variadic)
        assert signature.mismatch(unknown) is None


def offered(line):
    source = marked(f"declare void @memo()\ndefine void @f() {{\n{line}\n}}", Language.LLVM)
    found = completions(source.snapshot, source.cursor)
    return {one.text: one.detail for one in found.candidates}, found.cut


def test_an_intrinsic_completes_with_its_signature():
    names, _ = offered("%r = call range(i32 0, 9) i32 @llvm.sadd.w$0")
    assert names == {"@llvm.sadd.with.overflow": "{ T, i1 for each lane of T } (T, T)"}


def test_what_the_file_declares_comes_first():
    names, _ = offered("call void @mem$0")
    assert next(iter(names)) == "@memo"
    assert "@llvm.memcpy" in names


def test_a_target_is_listed_once_its_name_is_begun():
    names, is_cut = offered("call void @llvm.$0")
    assert is_cut and not any(name.startswith("@llvm.aarch64") for name in names)
    assert "@llvm.nvvm.read.ptx.sreg.tid.x" in offered("call i32 @llvm.nvvm.read.ptx.sreg.t$0")[0]


@pytest.mark.parametrize("line", ["store ptr @mem$0", "call void @memo(ptr @mem$0"])
def test_an_intrinsic_is_no_value(line):
    assert list(offered(line)[0]) == ["@memo"]
