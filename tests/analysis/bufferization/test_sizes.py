import pytest

from irls.analysis.bufferization.copies import size_in_bytes
from irls.ir.data_layout import NATURAL, Layout
from irls.ir.mlir.terms import read
from irls.ir.terms import no_aliases


@pytest.mark.parametrize(
    ("type_", "size"),
    [
        ("tensor<2x3xf32>", 24),
        ("tensor<bf16>", 2),
        ("tensor<5xi1>", 5),
        ("tensor<2xi24>", 8),
        ("tensor<3xf8E4M3FN>", 3),
        ("tensor<2xindex>", 16),
        ("tensor<2xcomplex<f64>>", 32),
        ("tensor<2xvector<4xf16>>", 16),
        ("tensor<?x4xf32>", None),
        ("tensor<*xf32>", None),
        ("tensor<4x!acme.thing>", None),
        ("tensor<4xf32, #sparse>", None),
    ],
)
def test_size(type_, size):
    assert size_in_bytes(read(type_), Layout(NATURAL, no_aliases)) == size
