"""Wraps a few lines in a function, so that tests about tensors hold only what they are about."""

import textwrap

from irls.workspace.configuration import DEFAULT
from tests.support.marked import marked

_HEADER = """\
!t = tensor<8xf32>
!h = tensor<4xf32>
{before}
func.func @f(%t: !t, %u: !t, %x: f32, %i: index, %n: index, %c: i1) {{
"""


def source(lines, before=""):
    body = textwrap.dedent(lines).strip("\n")
    return f"{_HEADER.format(before=textwrap.dedent(before))}{body}\nreturn\n}}\n"


def function(lines, before="", configuration=DEFAULT):
    return marked(source(lines, before), configuration=configuration)


def body_of(text):
    return next(view for view in text.snapshot.views() if view.unit.name == "@f").body


def uses_marked(text, label):
    """The operands that are underlined with this label."""
    view = next(view for view in text.snapshot.views() if view.unit.name == "@f")
    uses = (use for op in view.body.graph.operations for use in op.operands)
    return [use for use in uses if view.absolute(use.span) in text.spans(label)]
