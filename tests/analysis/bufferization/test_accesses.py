import tomllib

import pytest

from irls.analysis.bufferization.one_shot import OneShot
from irls.dialects.catalog import Catalog
from irls.workspace.configuration import Configuration
from tests.support.tensors import body_of, function

MODELS = """
[ops."acme.update"]
destinations = [1]
[ops."acme.window"]
views = 0
[ops."acme.either"]
selects = [1, 2]
[ops."acme.scope"]
flow = [{ source = "parent", target = 0 }, { source = 0, target = "parent" }]
[ops."acme.repeat"]
loop = true
flow = [
  { source = "parent", target = 0, operands = [0] },
  { source = 0, target = 0 },
  { source = 0, target = "parent" },
]
[ops."acme.clear"]
destinations = [0]
tensors = { reads = [] }
[ops."linalg.pack".tensors]
bufferizable = true
"""
PACK = """%e = tensor.empty() : tensor<2x4xf32>
    %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %e : !t -> tensor<2x4xf32>"""


def described(lines, models=MODELS):
    configuration = Configuration(catalog=Catalog([tomllib.loads(models).get("ops", {})]))
    aliasing = body_of(function(lines, configuration=configuration)).analysis(OneShot).aliasing
    return [
        use.value.name
        + " reads" * access.reads
        + " writes" * access.writes
        + "".join(f" {'=' if a.equivalent else '~'}{a.value.name}" for a in access.aliases)
        + " (assumed)" * (not access.known)
        for use, access in aliasing.accesses.items()
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('%r = "acme.update"(%t, %u) : (!t, !t) -> !t', ["%t reads", "%u reads writes =%r"]),
        ('%r = "acme.window"(%t) : (!t) -> !h', ["%t ~%r"]),
        ('%r = "acme.either"(%c, %t, %u) : (i1, !t, !t) -> !t', ["%t =%r", "%u =%r"]),
        ('%r = "acme.scope"() ({\n"acme.end"(%t) : (!t) -> ()\n}) : () -> !t', ["%t reads =%r"]),
        (
            '%r = "acme.repeat"(%t) ({\n^bb0(%a: !t):\n'
            '"acme.end"(%a) : (!t) -> ()\n}) : (!t) -> !t',
            ["%t reads writes ~%r", "%a reads"],
        ),
        ('%r = "acme.clear"(%t) : (!t) -> !t', ["%t writes =%r"]),
        ('%r = "acme.other"(%t) : (!t) -> !t', ["%t reads writes ~%r (assumed)"]),
        (PACK, ["%t reads", "%e writes =%r"]),
    ],
)
def test_a_users_model_gives_the_natural_behaviour(lines, expected):
    assert described(lines) == expected


def test_pack_is_unknown_as_it_is_upstream():
    assert all("assumed" in access for access in described(PACK, models=""))


@pytest.mark.parametrize(
    ("yielded", "expected"),
    [("%in", ["%t reads", "%u writes =%r"]), ("%out", ["%t", "%u reads writes =%r"])],
)
def test_a_structured_operand_is_read_only_if_the_body_uses_it(yielded, expected):
    lines = f"""
        %r = linalg.generic #trait ins(%t : !t) outs(%u : !t) {{
        ^bb0(%in: f32, %out: f32):
          linalg.yield {yielded} : f32
        }} -> !t
    """
    assert described(lines) == expected


@pytest.mark.parametrize(("part", "read"), [("[0] [8] [1]", ""), ("[%i] [8] [1]", " reads")])
def test_an_insertion_reads_its_destination_unless_it_covers_it(part, read):
    lines = f"%r = tensor.insert_slice %t into %u{part} : !t into !t"
    assert described(lines) == ["%t reads", f"%u{read} writes =%r"]
