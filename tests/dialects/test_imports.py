"""An import of a dialect that is built in adds to its models, whichever release it is of."""

import tomllib

from irls.dialects import packaged
from irls.dialects.catalog import BUILTIN, Catalog


def importing(name, **changes):
    """What an import of the ODS that the built-in model was made from says, with changes."""
    table = {**packaged.tables("ops", name)[0], "constraints": {}, **changes}
    return Catalog([{name: table}]).op(name)


def test_an_import_does_not_undo_a_correction_of_its_ods():
    load = importing("iree_tensor_ext.dispatch.tensor.load")
    assert (load.pure, load.reads) == (False, ("source",))
    assert importing("util.buffer.dealloc").other_effects == ("unknown",)
    assert not importing("util.initializer").function


def test_an_import_keeps_the_formats_that_were_written_for_it():
    name = "hal.executable.export"
    assert set(BUILTIN.op(name).formats) < set(importing(name).formats)


def test_the_ir_is_not_held_to_a_format_that_the_import_does_not_have():
    assert importing("stream.cmd.fill").has_exact_formats
    assert not importing("util.assume.int").has_exact_formats


def test_what_an_import_says_anew_wins():
    assert importing("util.buffer.dealloc", other_effects=["write"]).other_effects == ("write",)


def test_effects_follow_operands_that_another_release_names_otherwise():
    operands = ["to", "to_size", "at", "count", "value"]
    fill = importing("stream.cmd.fill", operands=operands, formats=["$value `,` $to"])
    assert (fill.writes, fill.memory.offsets, fill.memory.length) == (
        ("to",),
        {"to": "at"},
        "count",
    )
    execute = importing("stream.cmd.execute", operands=["given*", "sizes*", "wait?"], formats=[])
    assert execute.flow[0].operands == ("given",)


def test_what_speaks_of_an_operand_that_is_gone_is_dropped():
    operands = ["target", "target_size", "value", "flags*"]
    fill = importing("stream.cmd.fill", operands=operands, formats=["$value `,` $target"])
    assert (fill.writes, fill.memory) == (("target",), None)
    copy = importing("stream.cmd.copy", operands=["source", "regions*"], formats=["$source"])
    assert (copy.writes, copy.states_effects) == ((), False)


def test_a_users_table_wins_over_both():
    name = "stream.cmd.fill"
    imported = {name: {**packaged.tables("ops", name)[0], "constraints": {}}}
    own = tomllib.loads('"stream.cmd.fill".writes = []')
    assert Catalog([imported, own]).op(name).writes == ()
